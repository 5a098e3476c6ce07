#include "algos/maddpg.h"

#include <algorithm>

namespace ddma {

Exploration Maddpg::exploration(int /*i*/, const Vars& /*o*/, const Clock& clock) {
  return {settings_.epsilon.at(clock.steps), settings_.sigma.at(clock.steps)};
}

// Uniform with chance ε, else clip(μ(o) + σ N(0, 1))
void Maddpg::act(int i, const Vars& o, const Exploration& exploration, std::span<float> action) {
  if (work_.acting_rng.uniform() < exploration.epsilon) return random_action(false, work_.acting_rng, action);
  const Var mu = best_actions(i, o);
  work_.acting_rng.fill_normal(action);
  for (int k = 0; k < mu.cols(); ++k) {
    action[k] = std::clamp(mu(0, k) + exploration.sigma * action[k], -1.F, 1.F);
  }
}

void Maddpg::learn(const Transition& transition, const Clock& clock) {
  replay_.store(transition);
  const bool past_first_episode = clock.episodes > (transition.ends_episode ? 1 : 0);
  if (past_first_episode && clock.steps % settings_.update_every == 0) update();
}

void Maddpg::update() {
  const Tape::Scope scope(work_.tape);
  const Batch b = replay_.sample(work_.tape, work_.sampling_rng, settings_.batch, replay_.size());
  // a'_j = μ'_j(o'_j)
  Vars a_next = b.a;
  each_target_([&](int j) { a_next[j] = tanh(actors_[j].target(b.o_next[j])); });
  const Vars now = make_pairs(b.o.own, b.a), next = make_pairs(b.o_next.own, a_next);
  each_agent_([&](int i) { update_critic(i, b, now.with_first(i), next.with_first(i)); },
              [&](int i) { update_actor(i, b, now.with_first(i)); });
  log_fits();
}

// y = r_i + γ Q'_i(o', a'), and L = E[(Q_i(o, a) − y)²]
void Maddpg::update_critic(int i, const Batch& b, const Vars& now, const Vars& next) {
  const Tape::Scope scope(work_.tape.here());
  Model& q = critics_[i];
  const Var y = b.r[i] + settings_.gamma * (b.continues * q.target(next));
  fit_critic(i, y, [&] { return q(now); });
  q.move_target(settings_.tau);
}

// J = E[Q_i(o, a_1, ..., μ_i(o_i), ..., a_N)]
void Maddpg::update_actor(int i, const Batch& b, const Vars& now) {
  Model& mu = actors_[i];
  const Model& q = critics_[i];
  fit_actor(i, [&] {
    const Var before_tanh = mu(b.o[i]);
    const Var loss = -mean(q(now.with(0, concat({b.o.own[i], tanh(before_tanh)}))));
    return settings_.action_penalty > 0 ? loss + settings_.action_penalty * mean_square(before_tanh) : loss;
  });
  mu.move_target(settings_.tau);
}

constexpr Schedule kNoise = {0.1F, 0.05F, 100'000};

// τ = 1 − 0.99², which is 0.01 for each of the two steps between updates.
Maddpg::Settings::Settings(const Method& method, const Spaces& spaces, Options& from)
    : ActorCriticSettings{{.gamma = 0.95F, .batch = 64, .replay_size = 500'000, .epsilon = kNoise}, 0.0199F} {
  if (spaces.discrete) throw Misfit("continuous actions");
  read(from, "steps");
  update_every = from.integer("update-every", 2, {1, 1'000'000}, "steps between updates");
  sigma = Schedule::read(from, "sigma", kNoise, 100, "spread of the action noise", "steps");
  action_penalty =
      from.real("action-penalty", 0, {0, 100}, "weight of the actor's mean squared output before tanh");
  std::tie(actor, critic) = method.read_networks(from);
}

}  // namespace ddma
