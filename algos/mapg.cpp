// MAPG: on-policy policy gradient, with a centralised critic and a counterfactual baseline.
#include <algorithm>

#include "algos/actor_critic.h"
#include "nn/distinct_rows.h"

namespace ddma {
namespace {

// π_ε = (1 − ε) softmax(logits) + ε / 5
Var mixed(Var logits, float epsilon) { return (1 - epsilon) * softmax(logits) + epsilon / kActions; }

class Mapg : public ActorCritic {
 public:
  using ActorCritic::ActorCritic;

  Exploration exploration(int /*i*/, const Vars& /*o*/, const Clock& clock) override {
    return {settings_.epsilon.at(clock.episodes / settings_.phase_episodes)};
  }

  void act(int i, const Vars& o, const Exploration& exploration, std::span<float> action) override {
    const Var chosen = sample(mixed(actors_[i](o), exploration.epsilon), work_.acting_rng);
    std::copy_n(chosen.row(0).begin(), kActions, action.begin());
  }

  Var best_actions(int i, const Vars& o) const override { return greedy(actors_[i](o)); }

  // Every few episodes comes a training phase on just those episodes.
  void learn(const Transition& transition, const Clock& clock) override {
    Transition stored = transition;
    stored.terminal |= settings_.terminal_time_limit && transition.ends_episode;
    replay_.store(stored);
    ++phase_steps_;
    if (!transition.ends_episode || clock.episodes % settings_.phase_episodes != 0) return;
    const float epsilon = settings_.epsilon.at(clock.episodes / settings_.phase_episodes - 1);
    for (int round = 0; round < settings_.rounds; ++round) {
      for (int i = 0; i < work_.spaces.agents; ++i) update_agent(i, epsilon);
    }
    phase_steps_ = 0;
  }

  void state(Archive& archive) override {
    ActorCritic::state(archive);
    archive.bounded(phase_steps_, 0);
  }

 private:
  void update_agent(int i, float epsilon) {
    const Tape::Scope scope(work_.tape);
    const Batch b = replay_.sample(work_.tape, work_.sampling_rng, settings_.batch, phase_steps_);
    Model& pi = actors_[i];
    Model& q = critics_[i];

    // a'_j ~ π'_ε,j(o'_j)
    Vars a_next;
    for (int j = 0; j < work_.spaces.agents; ++j) {
      const auto target_policy = [&](const Vars& o) { return mixed(actors_[j].target(o), epsilon); };
      a_next.push_back(sample(per_distinct_row(b.o_next[j], target_policy), work_.sampling_rng));
    }
    const Vars now = make_pairs(b.o.own, b.a).with_first(i);
    const Vars next = make_pairs(b.o_next.own, a_next).with_first(i);

    // y = r + γ Q'(o', a'), and L = E[(Q(o, a) − y)²]
    const Var q_next = per_distinct_row(next, [&](const Vars& x) { return q.target(x); });
    const Var y = b.r[i] + settings_.gamma * (b.continues * q_next);
    fit_critic(i, y, [&] { return per_distinct_row(now, q); });

    // A = Q(o, a) − Σ_b π_ε(b | o_i) Q(o, b, a_−i), and L = −E[A log π_ε(a_i | o_i)] − β E[entropy]
    const Var values = per_distinct_row(now, [&](const Vars& x) { return action_values(q.network(), x); });
    const float beta = settings_.entropy_bonus;
    fit_actor(i, [&] {
      const Var policy = per_distinct_row(b.o[i], [&](const Vars& o) { return mixed(pi(o), epsilon); });
      const Var advantage = row_dot(b.a[i] - detached(policy), values);
      const Var log_policy = log(policy);
      const Var loss = -mean(advantage * row_dot(b.a[i], log_policy));
      return beta > 0 ? loss + beta * mean(row_dot(policy, log_policy)) : loss;
    });

    pi.move_target(settings_.tau);
    q.move_target(settings_.tau);
  }

  std::int64_t phase_steps_ = 0;
};

}  // namespace

std::unique_ptr<ActorCritic> make_mapg(const RuleSettings& settings, Workspace& workspace) {
  return std::make_unique<Mapg>(settings, workspace);
}

}  // namespace ddma
