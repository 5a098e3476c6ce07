// What MAPG and MADDPG share: for each agent, an actor on its observation and a critic on everyone's pair.
#pragma once

#include "algos/learner.h"
#include "algos/model.h"
#include "algos/rule_settings.h"

namespace ddma {

// Each agent's pair: its own part and its action. Agent i's critic takes pairs.with_first(i).
Vars make_pairs(const Vars& own, const Vars& actions);

// [batch × 5]: Q with each unit vector in place of the action in the first pair.
Var action_values(const Network& critic, const Vars& pairs);

class ActorCritic : public Learner {
 public:
  ActorCritic(const RuleSettings& settings, Workspace& workspace);

  Model& actor(int i) { return actors_[i]; }
  Model& critic(int i) { return critics_[i]; }
  const Replay& replay() const { return replay_; }

  void policy_state(Archive& archive) override;
  void state(Archive& archive) override;

 protected:
  // Steps agent i's critic on L = E[(q() − y)²].
  template <class Value>
  void fit_critic(int i, Var y, Value q) {
    const float loss = critics_[i].minimize(work_.tape, [&] {
      const Var value = q();
      work_.diagnostics.add(Diagnostics::kMeanQ, mean(value)(0, 0));
      return mean_square(value - y);
    });
    work_.diagnostics.add(Diagnostics::kCriticLoss, loss);
  }

  template <class Loss>
  void fit_actor(int i, Loss loss) {
    work_.diagnostics.add(Diagnostics::kActorLoss, actors_[i].minimize(work_.tape, loss));
  }

  RuleSettings settings_;
  Workspace& work_;
  std::vector<Model> actors_, critics_;
  Replay replay_;
};

std::unique_ptr<ActorCritic> make_mapg(const RuleSettings& settings, Workspace& workspace);
std::unique_ptr<ActorCritic> make_maddpg(const RuleSettings& settings, Workspace& workspace);

}  // namespace ddma
