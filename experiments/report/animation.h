// Watching a policy play.
#pragma once

#include "experiments/evaluation.h"

namespace ddma {

// Episode 0 of `rng` as an animated SVG. If `learner` is given and has a detector, agents are shaded by p.
std::string animate_episode(const Env& task, const Policy& policy, const Learner* learner, const Rng& rng,
                            const std::string& title);

}  // namespace ddma
