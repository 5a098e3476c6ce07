// PPO (Schulman et al.) for a team (Yu et al.). IPPO and MAPPO differ only in what the critic sees.
#pragma once

#include "algos/each_agent.h"
#include "algos/method.h"
#include "algos/running_scale.h"
#include "algos/stochastic_actor.h"
#include "nn/adam.h"

namespace ddma {

// GAE: A_t = δ_t + γ λ A_t+1 within an episode, where δ = r + γ V(o') − V(o). Rows are steps, newest first.
// The values and the result are [steps × agents], and `goes_on` is 0 for the last step of an episode, else 1.
Var advantages(const Batch& b, Var v, Var v_next, std::span<const float> goes_on, float gamma, float lambda);

// L = −E[min(ρ A, clip(ρ, 1 − ε, 1 + ε) A)], with ρ = π(a | o) / π_old(a | o)
Var clipped_loss(Var log_pi, Var old_log_pi, Var advantage, float epsilon);

class Ppo : public Learner {
 public:
  struct Settings {
    Settings(const Method& method, const Spaces& spaces, Options& from);
    Cost cost(const Spaces& spaces) const;

    // The widths of the networks' inputs.
    std::vector<int> actor_inputs(const Spaces& spaces) const { return {spaces.observation() + roles}; }
    std::vector<int> critic_inputs(const Spaces& spaces) const {
      return {(central_critic ? spaces.agents * spaces.own : spaces.observation()) + roles};
    }

    float gamma, lambda, clip_range, entropy_bonus, rate;
    int rate_halves_at, rollout, epochs, minibatches;
    bool central_critic, shared;
    int roles;  // the width of the one-hot that tells shared networks whose turn it is, or 0
    NetworkChoice actor, critic;
  };

  Ppo(const Settings& settings, Workspace& workspace);

  Exploration exploration(int i, const Vars& o, const Clock& clock) override;
  void act(int i, const Vars& o, const Exploration& exploration, std::span<float> action) override;
  Var best_actions(int i, const Vars& o) const override;
  void learn(const Transition& transition, const Clock& clock) override;
  void policy_state(Archive& archive) override;
  void state(Archive& archive) override;

 private:
  // What one agent learns from, with a row for each step. `o` is its actor's input, and `s` its critic's.
  struct Samples {
    Var o, s, a, old_log_pi, advantage, target;
  };
  using Steps = std::span<const int>;

  void update();
  Var actor_loss(int i, const Samples& x, Steps steps);
  Var critic_loss(int i, const Samples& x, Steps steps);
  Var values(const Observations& o) const;
  Var with_role(int i, const Vars& parts) const;
  Var critic_input(int i, const Observations& o) const;
  const StochasticActor& actor(int i) const { return actors_[settings_.shared ? 0 : i]; }
  const Network& critic(int i) const { return *critics_[settings_.shared ? 0 : i]; }
  std::array<Adam, 2> build_networks();

  Settings settings_;
  Workspace& work_;
  std::vector<StochasticActor> actors_;
  std::vector<NetworkPtr> critics_;
  std::array<Adam, 2> adams_;  // for the actors, and for the critics
  EachAgent each_side_{work_, 2};
  RunningScale returns_;
  Replay rollout_;
  std::vector<float> goes_on_;  // for `advantages`
  std::vector<float> drawn_;    // this step's actions before they were clipped
  Log::Column critic_loss_ = work_.log.column("critic_loss"), actor_loss_ = work_.log.column("actor_loss"),
              mean_q_ = work_.log.column("mean_q");
};

inline constexpr Method::Rule read_ppo = read_rule<Ppo>;

}  // namespace ddma
