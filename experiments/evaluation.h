// Playing episodes with a fixed policy.
#pragma once

#include <functional>

#include "algos/learner.h"
#include "envs/env.h"

namespace ddma {

// Writes [environments × agents × 5] actions for environments that are played side by side.
using Policy = std::function<void(std::span<const Env* const> envs, std::span<float> actions)>;

// Greedy and noise-free. The learner must outlive it.
Policy greedy_policy(const Learner& learner);

// "random", "still" and "scripted"
Strings yardstick_names();
Policy yardstick_policy(const std::string& name, std::uint64_t seed);

struct Episode {
  double total = 0;  // the return: undiscounted, and averaged over the agents
  std::vector<Measure> measures;
};

// Sees an environment after its reset and after each step.
using Watcher = std::function<void(const Env&)>;

// Episode e draws from rng.fork(e) alone, so every policy meets the same episodes.
std::vector<Episode> play_episodes(const Env& task, const Policy& policy, const Rng& rng, int count,
                                   const Watcher& watch = {});

double mean_return(const std::vector<Episode>& episodes);

// The stream of the evaluation at this step of a run. Step −1 serves evaluations outside training.
Rng evaluation_rng(std::uint64_t seed, std::int64_t step = -1);

// Each agent's p in the present state of `env`; empty if the learner has no detector.
std::vector<float> interaction_strengths(const Learner& learner, const Env& env);

}  // namespace ddma
