#include "algos/actor_critic.h"

namespace ddma {

void ActorCriticSettings::read(Options& from, const std::string& epsilon_ticks) {
  TdSettings::read(from, epsilon_ticks);
  critic_rate = from.real("critic-rate", critic_rate, {0, 1e30F}, "Adam's rate for the critics");
  actor_rate = from.real("actor-rate", actor_rate, {0, 1e30F}, "Adam's rate for the actors");
  tau = from.real("tau", tau, {0, 1}, "how far the targets move in an update");
}

Cost ActorCriticSettings::cost(const Spaces& spaces, double actor_passes, double critic_passes,
                               double updates_per_step) const {
  const std::vector<int> pairs(spaces.agents, spaces.own + spaces.actions);
  const double a = actor.weights({spaces.observation()}, spaces.actions), c = critic.weights(pairs, 1);
  const double units = actor.width * actor.depth + critic.width * critic.layers(pairs);
  return TdSettings::cost(spaces, a + c, units, (actor_passes * a + critic_passes * c) / (a + c),
                          updates_per_step);
}

Vars make_pairs(const Vars& own, const Vars& actions) {
  Vars pairs;
  for (int i = 0; i < own.size(); ++i) pairs.push_back(concat({own[i], actions[i]}));
  return pairs;
}

Var action_values(const Network& critic, const Vars& pairs, int actions) {
  const Var own = columns(pairs[0], 0, pairs[0].cols() - actions);
  Vars values;
  for (int k = 0; k < actions; ++k) {
    const Var unit = own.tape().zeros(own.rows(), actions);
    for (int r = 0; r < unit.rows(); ++r) unit.value()(r, k) = 1;
    values.push_back(critic(pairs.with(0, concat({own, unit}))));
  }
  return concat(values);
}

ActorCritic::ActorCritic(const ActorCriticSettings& settings, Workspace& workspace)
    : work_(workspace), replay_(work_.spaces, settings.replay_size, work_.budget) {
  const Spaces& spaces = work_.spaces;
  const std::vector<int> observation = {spaces.own, spaces.others};
  const std::vector<int> pairs(spaces.agents, spaces.own + spaces.actions);
  for (int i = 0; i < spaces.agents; ++i) {
    actors_.emplace_back(settings.actor, observation, spaces.actions, settings.actor_rate, work_.weights_rng);
    critics_.emplace_back(settings.critic, pairs, 1, settings.critic_rate, work_.weights_rng);
  }
}

void ActorCritic::log_fits() {
  for (const Fit& fit : fits_) {
    work_.log.add(critic_loss_, fit.critic_loss);
    work_.log.add(actor_loss_, fit.actor_loss);
    work_.log.add(mean_q_, fit.mean_q);
  }
}

void ActorCritic::policy_state(Archive& archive) {
  for (Model& model : actors_) archive(model.weights());
}

void ActorCritic::state(Archive& archive) { archive(actors_, critics_, replay_); }

}  // namespace ddma
