#include "algos/actor_critic.h"

namespace ddma {

Vars make_pairs(const Vars& own, const Vars& actions) {
  Vars pairs;
  for (int i = 0; i < own.size(); ++i) pairs.push_back(concat({own[i], actions[i]}));
  return pairs;
}

Var action_values(const Network& critic, const Vars& pairs) {
  const Var own = columns(pairs[0], 0, pairs[0].cols() - kActions);
  Vars values;
  for (int k = 0; k < kActions; ++k) {
    const Var unit = own.tape().zeros(own.rows(), kActions);
    for (int r = 0; r < unit.rows(); ++r) unit.value()(r, k) = 1;
    values.push_back(critic(pairs.with(0, concat({own, unit}))));
  }
  return concat(values);
}

ActorCritic::ActorCritic(const RuleSettings& settings, Workspace& workspace)
    : settings_(settings), work_(workspace), replay_(work_.spaces, settings.replay_size, work_.budget) {
  const Spaces& spaces = work_.spaces;
  const std::vector<int> observation = {spaces.own, spaces.others};
  const std::vector<int> pairs(spaces.agents, spaces.own + kActions);
  for (int i = 0; i < spaces.agents; ++i) {
    actors_.emplace_back(settings.actor, observation, kActions, settings.actor_rate, work_.weights_rng);
    critics_.emplace_back(settings.critic, pairs, 1, settings.critic_rate, work_.weights_rng);
  }
}

void ActorCritic::policy_state(Archive& archive) {
  for (Model& model : actors_) archive(model.weights());
}

void ActorCritic::state(Archive& archive) { archive(actors_, critics_, replay_); }

}  // namespace ddma
