// Measuring speed on this machine.
#pragma once

#include <vector>

#include "core/text.h"

namespace ddma {

// The most floating-point operations a second that one core does, from FMAs on registers.
double measure_peak_flops(double seconds);

struct Benchmark {
  double peak_flops;
  std::vector<Strings> table;  // a header, then a row for each task and method
  double paper_core_seconds;   // projected
};

// Trains each method on each task for about `seconds`, on one core.
Benchmark run_benchmark(double seconds);

}  // namespace ddma
