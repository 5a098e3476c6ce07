// What MAPG and MADDPG share: for each agent, an actor on its observation and a critic on everyone's pair.
#pragma once

#include "algos/model.h"
#include "algos/td_settings.h"

namespace ddma {

struct ActorCriticSettings : TdSettings {
  float tau;
  float critic_rate = 1e-3F, actor_rate = 1e-4F;
  NetworkChoice actor{}, critic{};

  // The present values are the defaults.
  void read(Options& from, const std::string& epsilon_ticks);

  // With an update that passes each row through the two networks so often.
  Cost cost(const Spaces& spaces, double actor_passes, double critic_passes, double updates_per_step) const;
};

// Each agent's pair: its own part and its action. Agent i's critic takes pairs.with_first(i).
Vars make_pairs(const Vars& own, const Vars& actions);

// [batch × actions]: Q with each unit vector in place of the action in the first pair.
Var action_values(const Network& critic, const Vars& pairs, int actions);

class ActorCritic : public Learner {
 public:
  ActorCritic(const ActorCriticSettings& settings, Workspace& workspace);

  Model& actor(int i) { return actors_[i]; }
  Model& critic(int i) { return critics_[i]; }
  const Replay& replay() const { return replay_; }

  void policy_state(Archive& archive) override;
  void state(Archive& archive) override;

 protected:
  // Steps agent i's critic on L = E[(q() − y)²].
  template <class Value>
  void fit_critic(int i, Var y, Value q) {
    fits_[i].critic_loss = critics_[i].minimize(work_.tape.here(), [&] {
      const Var value = q();
      fits_[i].mean_q = mean(value)(0, 0);
      return mean_square(value - y);
    });
  }

  template <class Loss>
  void fit_actor(int i, Loss loss) {
    fits_[i].actor_loss = actors_[i].minimize(work_.tape.here(), loss);
  }

  // Once every agent has had both steps.
  void log_fits();

  Workspace& work_;
  std::vector<Model> actors_, critics_;
  Replay replay_;

 private:
  struct Fit {
    float critic_loss, actor_loss, mean_q;
  };

  std::vector<Fit> fits_ = std::vector<Fit>(work_.spaces.agents);
  Log::Column critic_loss_ = work_.log.column("critic_loss"), actor_loss_ = work_.log.column("actor_loss"),
              mean_q_ = work_.log.column("mean_q");
};

}  // namespace ddma
