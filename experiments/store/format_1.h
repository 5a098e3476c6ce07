// Reading a results folder of format 1, which held a plan of its runs in place of their records.
//
//   settings.txt   the settings that were given for all runs
//   plan.csv       figure,label,run,steps,varied
#pragma once

#include "experiments/store/job.h"

namespace ddma {

inline constexpr const char* kPlanFile = "plan.csv";

struct PlannedRun {
  Job job;
  bool in_paper;
  std::vector<Record> records;  // from its own folder, and from the figures' tables
};

// Adds a line to `problems` for each row or curve that is not counted.
std::vector<PlannedRun> read_format_1(const std::filesystem::path& folder, const Catalogue& catalogue,
                                      Strings& problems);

}  // namespace ddma
