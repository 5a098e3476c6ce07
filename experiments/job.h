// Training one run into its folder, so that it can be stopped at any moment and resumed.
#pragma once

#include "experiments/run_folder.h"

namespace ddma {

struct Job {
  RunSettings settings;
  std::filesystem::path folder;
};

std::vector<Job> longest_first(const std::vector<Job>& jobs);

// Whether the folder holds the job's results, or longer ones. Writes nothing. Throws UsageError if the job
// cannot be trained, or the folder holds anything that training would be wrong to overwrite.
bool is_finished(const Job& job);

struct JobHooks {
  double checkpoint_seconds;
  std::function<void(double)> progress;  // with the share of the budget that is done
  std::function<void(const std::string&)> warn;
};

// Trains from the latest checkpoint. Returns false, with a checkpoint saved, if a stop signal came first.
bool train(const Job& asked, const JobHooks& hooks);

}  // namespace ddma
