#include "algos/rule_settings.h"

namespace ddma {
namespace {

// Reads the settings of every rule. `s` brings the defaults.
RuleSettings read_common(Options& from, RuleSettings s, const std::string& epsilon_ticks) {
  s.gamma = from.real("gamma", s.gamma, {0, 1}, "discount");
  s.batch = from.integer("batch", s.batch, {1, 65'536}, "transitions in an update");
  s.replay_size = from.integer("replay-size", s.replay_size, {1, 100'000'000}, "transitions kept");
  s.epsilon = Schedule::read(from, "epsilon", s.epsilon, 1, "chance of a uniform action", epsilon_ticks);
  return s;
}

void read_actor_critic(Options& from, RuleSettings& s, float tau) {
  s.critic_rate = from.real("critic-rate", 1e-3F, {0, 1e30F}, "Adam's rate for the critics");
  s.actor_rate = from.real("actor-rate", 1e-4F, {0, 1e30F}, "Adam's rate for the actors");
  s.tau = from.real("tau", tau, {0, 1}, "how far the targets move in an update");
}

int read_update_every(Options& from, int fallback) {
  return from.integer("update-every", fallback, {1, 1'000'000}, "steps between updates");
}

}  // namespace

RuleSettings read_mapg_settings(Options& from) {
  RuleSettings s =
      read_common(from, {.gamma = 0.99F, .batch = 128, .replay_size = 10'000, .epsilon = {1, 0.01F, 1000}},
                  "training phases");
  read_actor_critic(from, s, 0.01F);
  s.phase_episodes =
      from.integer("phase-episodes", 5, {1, 10'000},
                   "episodes before each training phase, which draws from their latest --replay-size steps");
  s.rounds = from.integer("rounds", 24, {1, 10'000}, "updates of each agent in a training phase");
  s.terminal_time_limit = from.choice("time-limit", "bootstrap", {"bootstrap", "terminal"},
                                      "whether the time limit ends the value recursion") == "terminal";
  s.entropy_bonus =
      from.real("entropy-bonus", 0, {0, 100}, "weight of the policy's entropy in the actor's aim");
  return s;
}

RuleSettings read_maddpg_settings(Options& from) {
  constexpr Schedule kNoise = {0.1F, 0.05F, 100'000};
  RuleSettings s =
      read_common(from, {.gamma = 0.95F, .batch = 64, .replay_size = 500'000, .epsilon = kNoise}, "steps");
  read_actor_critic(from, s, 0.0199F);  // 1 − 0.99², which is 0.01 for each of the two steps
  s.update_every = read_update_every(from, 2);
  s.sigma = Schedule::read(from, "sigma", kNoise, 100, "spread of the action noise", "steps");
  s.action_penalty =
      from.real("action-penalty", 0, {0, 100}, "weight of the actor's mean squared output before tanh");
  return s;
}

RuleSettings read_value_mixing_settings(Options& from) {
  RuleSettings s = read_common(
      from, {.gamma = 0.99F, .batch = 128, .replay_size = 10'000, .epsilon = {1, 0.01F, 250'000}}, "steps");
  if (s.replay_size < s.batch) from.refuse("replay-size", "must hold a batch; raise it or lower --batch");
  s.critic_rate = from.real("value-rate", 1e-3F, {0, 1e30F}, "Adam's rate for the utilities and the mixer");
  s.update_every = read_update_every(from, 5);
  s.target_every = from.integer("target-every", 200, {1, 1'000'000}, "updates between copies to the targets");
  return s;
}

}  // namespace ddma
