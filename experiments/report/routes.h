// Where the two cars drive under a run's final greedy policy.
#pragma once

#include "experiments/report/results.h"

namespace ddma {

struct Routes {
  std::array<std::vector<int>, Grid::kCars> cells;  // at each step, until the car is home or time is up
  Sample strengths;  // car 0's p in each of its cells; empty without a detector
  int cars_home = 0, collisions = 0;
};

Routes drive(const RunResult& run, const Grid& grid);

}  // namespace ddma
