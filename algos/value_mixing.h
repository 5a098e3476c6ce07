// VDN (Sunehag et al.) and QMIX (Rashid et al.): Q-learning on a team value that is mixed from the agents'
// utilities. They differ only in the mixer. IQL (Tan) has none, so that each utility learns by itself.
#pragma once

#include "algos/td_settings.h"
#include "nn/adam.h"
#include "nn/distinct_rows.h"

namespace ddma {

class ValueMixing : public Learner {
 public:
  struct Settings : TdSettings {
    Settings(const Method& method, const Spaces& spaces, Options& from);
    Cost cost(const Spaces& spaces) const;

    float rate;
    int update_every, target_every;
    bool double_q, squash_state;
    NetworkChoice utility, mixer;  // the method's actor and critic
  };

  ValueMixing(const Settings& settings, Workspace& workspace);

  Exploration exploration(int i, const Vars& o, const Clock& clock) override;
  void act(int i, const Vars& o, const Exploration& exploration, std::span<float> action) override;
  Var best_actions(int i, const Vars& o) const override { return greedy((*team_.utilities[i])(o)); }
  void learn(const Transition& transition, const Clock& clock) override;
  void policy_state(Archive& archive) override;
  void state(Archive& archive) override;

  // [batch × 1]: the team's value of the joint action a. Without a mixer, each agent's in a column.
  Var value(const Observations& o, const Vars& a) const { return team_.mix(team_.q(o), a, o); }

 private:
  // Every agent's utility network, and the mixer.
  struct Team {
    Team(const Settings& settings, const Spaces& spaces, Rng& rng);
    Vars q(const Observations& o) const;
    Var mix(const Vars& q, const Vars& a, const Observations& o) const;

    std::vector<NetworkPtr> utilities;
    NetworkPtr mixer;  // null in IQL
    bool squash_state;
    std::vector<Weights*> parts;
  };

  void update();
  Var best_target_value(const Observations& o) const;
  Var remembered_target_value(const Observations& o);
  void copy_to_target();

  Settings settings_;
  Workspace& work_;
  Team team_, target_;
  RowMemory known_targets_;
  Adam adam_;
  Replay replay_;
  std::int64_t updates_ = 0;
  Log::Column loss_ = work_.log.column("critic_loss"), mean_q_ = work_.log.column("mean_q");
};

inline constexpr Method::Rule read_value_mixing = read_rule<ValueMixing>;

}  // namespace ddma
