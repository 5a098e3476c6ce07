// Training many runs on many cores.
#pragma once

#include "experiments/job.h"

namespace ddma {

struct SchedulerSettings {
  int threads;  // 0 for every usable core that the memory allows
  float checkpoint_seconds;

  static SchedulerSettings read(Options& from);
};

class Scheduler {
 public:
  // Checks every job and writes nothing. Throws UsageError if one cannot be trained, or cannot fit in memory.
  Scheduler(const std::vector<Job>& jobs, const SchedulerSettings& settings);

  const std::vector<Job>& pending() const { return pending_; }

  // Trains the unfinished jobs, longest first, until they end or a stop signal comes. A job that fails is
  // reported, and the others go on. `finished` is called for one job at a time. Returns how many failed.
  int run(const std::function<void(const Job&)>& finished) const;

 private:
  std::vector<Job> pending_;
  std::size_t already_done_ = 0;
  int threads_;
  double checkpoint_seconds_;
};

}  // namespace ddma
