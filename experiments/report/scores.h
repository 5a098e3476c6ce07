// How well each method ends: on each task, and across tasks.
#pragma once

#include "experiments/report/results.h"

namespace ddma {

struct FinalReturn {
  int rank;  // within its task or sweep
  const Series* series;
  Estimate estimate;  // of the mean return in the last 10%
};

// Each curve once, by task or sweep and then from best to worst.
std::vector<FinalReturn> final_returns(const Results& results);

// On a scale from 0 for the random policy to 1 for the scripted one.
struct AcrossTasks {
  struct Row {
    std::string title;
    Estimate interquartile_mean;
    std::optional<Estimate> beaten_by_first;  // the probability of improvement of the first row over this one
  };
  Strings tasks;
  std::vector<Row> rows;
};

// Over the methods that ran on several tasks, and the tasks that they all ran on. Empty without two such
// tasks.
AcrossTasks across_tasks(const Results& results);

}  // namespace ddma
