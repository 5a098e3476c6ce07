// Training many runs on many cores.
#pragma once

#include "experiments/store/job.h"

namespace ddma {

// The most floating-point operations a second that one core does, from FMAs on registers.
double measure_peak_flops(double seconds);

void sort_longest_first(std::vector<Job>& jobs);

// Throws UsageError if a run could not fit in this machine's memory even alone.
void require_memory(const RunSettings& settings);

struct SchedulerSettings {
  int jobs;     // 0 for every usable core that the memory allows
  int threads;  // shared among the runs; 0 for one for each of `jobs`, or else for each usable core
  float checkpoint_seconds;
  bool keep_state;

  static SchedulerSettings read(Options& from);
};

class Scheduler {
 public:
  using Finished = std::function<void(const Job&, const Record&)>;

  // Checks every job and writes nothing. Throws UsageError if one cannot be trained, or cannot fit in memory.
  // `done_elsewhere` counts the runs that were asked for, and needed no job.
  Scheduler(const std::vector<Job>& jobs, const SchedulerSettings& settings, std::size_t done_elsewhere = 0);

  bool has_work() const { return !pending_.empty(); }

  // Trains the unfinished jobs, longest first, and calls `finished` for every job, one at a time. A job that
  // fails is reported, and the others go on. Returns how many failed. Throws Stopped after a stop signal.
  int run(const Finished& finished) const;

 private:
  SchedulerSettings settings_;
  std::vector<Job> pending_;
  std::vector<std::pair<Job, Record>> done_;
  std::size_t done_elsewhere_;
  int at_a_time_;
};

}  // namespace ddma
