// Looking at one policy.
#pragma once

#include "experiments/evaluation.h"

namespace ddma {

// A table of the return and the task's measures, each as a mean with its 95% interval.
std::string describe_episodes(const std::vector<Episode>& episodes);

// Episode 0 of `rng` as an animated SVG. If `learner` is given and has a detector, agents are shaded by p.
std::string animate_episode(const Env& task, const Policy& policy, const Learner* learner, const Rng& rng,
                            const std::string& title);

}  // namespace ddma
