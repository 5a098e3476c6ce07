// Playing episodes with a fixed policy.
#pragma once

#include <functional>

#include "algos/learner.h"
#include "envs/env.h"

namespace ddma {

// Writes [environments × agents × actions] actions for environments that are played side by side.
using Policy = std::function<void(std::span<const Env* const> envs, std::span<float> actions)>;

// Greedy and noise-free. The learner must outlive it.
Policy greedy_policy(const Learner& learner);

// "random", "still" and, if the task has one, "scripted"
Strings yardstick_names(const Env& task);
Policy yardstick_policy(const std::string& name, std::uint64_t seed);

struct Episode {
  double total = 0;  // the return: undiscounted, and averaged over the agents
  std::vector<Measure> measures;
};

// Episode e draws from rng.fork(e) alone, so every policy meets the same episodes. Throws Stopped.
std::vector<Episode> play_episodes(const Env& task, const Policy& policy, const Rng& rng, int count);

double mean_return(const std::vector<Episode>& episodes);

// The stream of the evaluation at this step of a run. Step −1 serves evaluations outside training.
Rng evaluation_rng(std::uint64_t seed, std::int64_t step = -1);

// The mean return of that evaluation.
float evaluation_return(const Env& task, const Policy& policy, std::uint64_t seed, std::int64_t step,
                        int count);

// One episode, to be looked at.
struct Film {
  struct Frame {
    int step;
    std::vector<Shape> shapes;
    std::vector<float> signals;  // for each agent, if the learner gives any
  };

  std::vector<Frame> frames;  // of a long episode, evenly thinned, with the last
  Episode episode;
};

// Episode 0 of `rng`. `learner` may be null.
Film film_episode(const Env& task, const Policy& policy, const Learner* learner, const Rng& rng,
                  std::size_t most_frames);

// The learner's probes of one agent at each place of the task's surveys: survey,row,col,conflict and then a
// column for each probe, or for each of its actions. It is empty if there are none.
std::string inspect(const Learner& learner, const Env& task, int agent);

}  // namespace ddma
