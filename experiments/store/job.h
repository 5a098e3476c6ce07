// Training one run into its folder, so that it can be stopped at any moment and resumed.
#pragma once

#include "experiments/store/checkpoints.h"
#include "experiments/store/run_folder.h"

namespace ddma {

struct Job {
  RunSettings settings;
  std::filesystem::path folder;
};

// The job's record, if nothing is left to do. Writes nothing. Throws UsageError if the job cannot be trained,
// or the folder holds anything that training would be wrong to overwrite.
std::optional<Record> check_job(const Job& job);

// Whether a run was finished in the job's folder, and one of its files is now lost or damaged.
bool needs_repair(const Job& job);

struct JobHooks {
  double checkpoint_seconds;
  bool keep_state;
  std::function<void(double share, const std::vector<float>& returns)> progress;
  Warn say;
  std::function<int()> threads;  // that the run may use now
  const Job* sibling;            // a finished job with the same pre-training, or null
};

// The job's record, after any training that is left to do. A run that diverges has a record too. Throws
// Stopped, with a checkpoint saved, if a stop signal comes first.
Record train(const Job& asked, const JobHooks& hooks);

}  // namespace ddma
