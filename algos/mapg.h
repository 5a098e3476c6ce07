// MAPG: on-policy policy gradient, with a centralised critic and a counterfactual baseline.
#pragma once

#include "algos/actor_critic.h"

namespace ddma {

class Mapg : public ActorCritic {
 public:
  struct Settings : ActorCriticSettings {
    Settings(const Method& method, const Spaces& spaces, Options& from);
    Cost cost(const Spaces& spaces) const {
      return ActorCriticSettings::cost(spaces, 3 + spaces.agents, 4 + spaces.actions,
                                       1.0 * rounds / phase_episodes / spaces.episode_length);
    }

    int phase_episodes, rounds;
    bool terminal_time_limit;
    float entropy_bonus;
  };

  Mapg(const Settings& settings, Workspace& workspace)
      : ActorCritic(settings, workspace), settings_(settings) {}

  Exploration exploration(int i, const Vars& o, const Clock& clock) override;
  void act(int i, const Vars& o, const Exploration& exploration, std::span<float> action) override;
  Var best_actions(int i, const Vars& o) const override { return greedy(actors_[i](o)); }
  void learn(const Transition& transition, const Clock& clock) override;
  void state(Archive& archive) override;

 private:
  void update_agent(int i, float epsilon);

  Settings settings_;
  std::int64_t phase_steps_ = 0;
};

inline constexpr Method::Rule read_mapg = read_rule<Mapg>;

}  // namespace ddma
