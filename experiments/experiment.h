// Carrying out a plan in its folder, here or on other machines.
//
// Both functions add the plan to any that the folder holds. Any refusal comes before the folder is touched.
#pragma once

#include "experiments/report/report.h"
#include "experiments/scheduler.h"

namespace ddma {

struct Outcome {
  int failed_runs;
  std::optional<ReportSummary> report;  // none if a stop signal came first
};

// Trains the runs, writing each figure as soon as its runs are done, and then the report.
Outcome carry_out(const Plan& asked, const std::filesystem::path& folder,
                  const SchedulerSettings& scheduling);

// A shell command for each run, longest first, which needs nothing but the program.
Strings hand_out(const Plan& asked, const std::filesystem::path& folder);

}  // namespace ddma
