// MADDPG (Lowe et al.): deterministic actors, each climbing the gradient of its own centralised critic.
// MAAC, G2ANet, Noisy-MADDPG and IDDPG are this rule with other networks.
#pragma once

#include "algos/actor_critic.h"
#include "algos/each_agent.h"

namespace ddma {

class Maddpg : public ActorCritic {
 public:
  struct Settings : ActorCriticSettings {
    Settings(const Method& method, const Spaces& spaces, Options& from);
    Cost cost(const Spaces& spaces) const {
      Cost cost = ActorCriticSettings::cost(spaces, 4, 6, 1.0 / update_every);
      cost.threads = spaces.agents;
      return cost;
    }

    int update_every;
    Schedule sigma;
    float action_penalty;
  };

  Maddpg(const Settings& settings, Workspace& workspace)
      : ActorCritic(settings, workspace), settings_(settings) {}

  Exploration exploration(int i, const Vars& o, const Clock& clock) override;
  void act(int i, const Vars& o, const Exploration& exploration, std::span<float> action) override;
  Var best_actions(int i, const Vars& o) const override { return tanh(actors_[i](o)); }
  void learn(const Transition& transition, const Clock& clock) override;

 private:
  void update();
  void update_critic(int i, const Batch& b, const Vars& now, const Vars& next);
  void update_actor(int i, const Batch& b, const Vars& now);

  Settings settings_;
  EachAgent each_target_{work_}, each_agent_{work_};
};

inline constexpr Method::Rule read_maddpg = read_rule<Maddpg>;

}  // namespace ddma
