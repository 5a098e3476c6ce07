// MADDPG (Lowe et al.): deterministic actors, each climbing the gradient of its own centralised critic.
// MAAC, G2ANet and Noisy-MADDPG are this rule with other networks.
#include <algorithm>

#include "algos/actor_critic.h"

namespace ddma {
namespace {

class Maddpg : public ActorCritic {
 public:
  using ActorCritic::ActorCritic;

  Exploration exploration(int /*i*/, const Vars& /*o*/, const Clock& clock) override {
    return {settings_.epsilon.at(clock.steps), settings_.sigma.at(clock.steps)};
  }

  // Uniform with chance ε, else clip(μ(o) + σ N(0, 1))
  void act(int i, const Vars& o, const Exploration& exploration, std::span<float> action) override {
    if (work_.acting_rng.uniform() < exploration.epsilon) {
      return random_action(false, work_.acting_rng, action);
    }
    const Var mu = best_actions(i, o);
    work_.acting_rng.fill_normal(action);
    for (int k = 0; k < kActions; ++k) {
      action[k] = std::clamp(mu(0, k) + exploration.sigma * action[k], -1.F, 1.F);
    }
  }

  Var best_actions(int i, const Vars& o) const override { return tanh(actors_[i](o)); }

  void learn(const Transition& transition, const Clock& clock) override {
    replay_.store(transition);
    const bool past_first_episode = clock.episodes > (transition.ends_episode ? 1 : 0);
    if (past_first_episode && clock.steps % settings_.update_every == 0) update();
  }

 private:
  void update() {
    const Tape::Scope scope(work_.tape);
    const Batch b = replay_.sample(work_.tape, work_.sampling_rng, settings_.batch, replay_.size());
    // a'_j = μ'_j(o'_j)
    Vars a_next;
    for (int j = 0; j < work_.spaces.agents; ++j) a_next.push_back(tanh(actors_[j].target(b.o_next[j])));
    const Vars now = make_pairs(b.o.own, b.a), next = make_pairs(b.o_next.own, a_next);
    for (int i = 0; i < work_.spaces.agents; ++i) update_agent(i, b, now.with_first(i), next.with_first(i));
  }

  void update_agent(int i, const Batch& b, const Vars& now, const Vars& next) {
    const Tape::Scope scope(work_.tape);
    Model& mu = actors_[i];
    Model& q = critics_[i];

    // y = r_i + γ Q'_i(o', a'), and L = E[(Q_i(o, a) − y)²]
    const Var y = b.r[i] + settings_.gamma * (b.continues * q.target(next));
    fit_critic(i, y, [&] { return q(now); });

    // J = E[Q_i(o, a_1, ..., μ_i(o_i), ..., a_N)]
    fit_actor(i, [&] {
      const Var before_tanh = mu(b.o[i]);
      const Var loss = -mean(q(now.with(0, concat({b.o.own[i], tanh(before_tanh)}))));
      return settings_.action_penalty > 0 ? loss + settings_.action_penalty * mean_square(before_tanh) : loss;
    });

    mu.move_target(settings_.tau);
    q.move_target(settings_.tau);
  }
};

}  // namespace

std::unique_ptr<ActorCritic> make_maddpg(const RuleSettings& settings, Workspace& workspace) {
  return std::make_unique<Maddpg>(settings, workspace);
}

}  // namespace ddma
