// The rough needs of a run, for scheduling.
#pragma once

#include "experiments/run_settings.h"

namespace ddma {

struct Footprint {
  double bytes, flops;
};

Footprint estimate_footprint(const RunSettings& settings);

}  // namespace ddma
