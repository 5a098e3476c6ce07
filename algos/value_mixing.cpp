#include "algos/value_mixing.h"

#include <algorithm>

#include "nn/adam.h"
#include "nn/distinct_rows.h"

namespace ddma {
namespace {

// Every agent's utility network, and the mixer.
struct TeamValue {
  TeamValue(const RuleSettings& settings, const Spaces& spaces, Rng& rng) {
    for (int i = 0; i < spaces.agents; ++i) {
      utilities.push_back(settings.actor.build({spaces.own, spaces.others}, kActions, rng));
      parts.push_back(&utilities.back()->weights);
    }
    mixer = settings.critic.build({spaces.agents, spaces.agents * spaces.own}, 1, rng);
    parts.push_back(&mixer->weights);
  }

  // mix(Q_1(o_1, a_1), ..., Q_N(o_N, a_N), s), where a_i = choose(i, Q_i(o_i, ·)) and s is all own parts
  template <class Choose>
  Var operator()(const Observations& o, Choose choose) const {
    const DistinctRows distinct = merge_equal_rows(o.joint());
    const Observations each_once = Observations::from_joint(distinct.inputs);
    Vars chosen;
    for (int i = 0; i < o.own.size(); ++i) {
      const Var q = gather_rows((*utilities[i])(each_once[i]), distinct.index);
      chosen.push_back(row_dot(q, choose(i, q)));
    }
    return (*mixer)({concat(chosen), concat(o.own)});
  }

  std::vector<NetworkPtr> utilities;
  NetworkPtr mixer;
  std::vector<Weights*> parts;
};

std::vector<int> joint_widths(const Spaces& spaces) {
  std::vector<int> widths(spaces.agents, spaces.own);
  widths.insert(widths.end(), spaces.agents, spaces.others);
  return widths;
}

class ValueMixing : public Learner {
 public:
  ValueMixing(const RuleSettings& settings, Workspace& workspace)
      : settings_(settings),
        work_(workspace),
        team_(settings, work_.spaces, work_.weights_rng),
        target_(settings, work_.spaces, work_.weights_rng),
        known_targets_(joint_widths(work_.spaces)),
        adam_(team_.parts, settings.critic_rate),
        replay_(work_.spaces, settings.replay_size, work_.budget) {
    copy_to_target();
  }

  Exploration exploration(int /*i*/, const Vars& /*o*/, const Clock& clock) override {
    return {settings_.epsilon.at(clock.steps)};
  }

  void act(int i, const Vars& o, const Exploration& exploration, std::span<float> action) override {
    if (work_.acting_rng.uniform() < exploration.epsilon) {
      return random_action(true, work_.acting_rng, action);
    }
    std::copy_n(best_actions(i, o).row(0).begin(), kActions, action.begin());
  }

  Var best_actions(int i, const Vars& o) const override { return greedy((*team_.utilities[i])(o)); }

  void learn(const Transition& transition, const Clock& clock) override {
    replay_.store(transition);
    if (clock.steps % settings_.update_every != 0 || replay_.size() < settings_.batch) return;
    update();
    if (++updates_ % settings_.target_every == 0) copy_to_target();
  }

  void policy_state(Archive& archive) override {
    for (const NetworkPtr& utility : team_.utilities) archive(utility->weights);
  }

  void state(Archive& archive) override {
    for (std::size_t k = 0; k < team_.parts.size(); ++k) archive(*team_.parts[k], *target_.parts[k]);
    archive(adam_, replay_);
    archive.bounded(updates_, 0);
    known_targets_.forget();
  }

 private:
  void update() {
    const Tape::Scope scope(work_.tape);
    const Batch b = replay_.sample(work_.tape, work_.sampling_rng, settings_.batch, replay_.size());

    // y = r + γ mix'(max Q'_1, ..., max Q'_N, s'), with r the agents' mean reward
    const Var r = 1 / static_cast<float>(b.r.size()) * sum(b.r);
    const Var q_next = known_targets_(b.o_next.joint(), [&](const Vars& o_next) {
      return target_(Observations::from_joint(o_next), [](int, Var q) { return greedy(q); });
    });
    const Var y = r + settings_.gamma * (b.continues * q_next);

    // L = E[(mix(Q_1(o_1, a_1), ..., Q_N(o_N, a_N), s) − y)²]
    const float loss = adam_.minimize(work_.tape, [&] {
      const Var q = team_(b.o, [&](int i, Var) { return b.a[i]; });
      work_.diagnostics.add(Diagnostics::kMeanQ, mean(q)(0, 0));
      return mean_square(q - y);
    });
    work_.diagnostics.add(Diagnostics::kCriticLoss, loss);
  }

  void copy_to_target() {
    for (std::size_t k = 0; k < team_.parts.size(); ++k) target_.parts[k]->copy_from(*team_.parts[k]);
    known_targets_.forget();
  }

  RuleSettings settings_;
  Workspace& work_;
  TeamValue team_, target_;
  RowMemory known_targets_;
  Adam adam_;
  Replay replay_;
  std::int64_t updates_ = 0;
};

}  // namespace

std::unique_ptr<Learner> make_value_mixing(const RuleSettings& settings, Workspace& workspace) {
  return std::make_unique<ValueMixing>(settings, workspace);
}

}  // namespace ddma
