// From what a user asks for to the runs that it needs.
#pragma once

#include "experiments/plan.h"

namespace ddma {

struct Extent {
  std::uint64_t first_seed = 1;
  int seeds = 4;
  bool quick = false;
};

// The runs of these figures, or of all. A setting applies to the runs that have it.
Plan plan_reproduction(const Strings& figure_names, Options settings, const Extent& extent);

// Every combination of the flags that hold lists, such as --gamma 0.9,0.95.
Plan plan_sweep(Options settings, const Extent& extent);

}  // namespace ddma
