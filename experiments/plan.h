// The runs that an experiment's folder should hold, and the figure each belongs to.
//
//   DIR/settings.txt   the settings that were given for all runs
//   DIR/plan.csv       figure,label,run,steps,varied
//   DIR/runs/<run>/    one run's files
#pragma once

#include "experiments/job.h"

namespace ddma {

struct Assignment {
  std::string name, value;

  std::string text() const { return name + "=" + value; }
};

// One run's place in one figure. A run may be in several.
struct PlanRow {
  std::string figure;  // one of the paper's, or "sweep-<task>"
  std::string label;   // its curve: the method's name, then any swept "name=value", with spaces between
  std::string run;     // its folder's name
  std::int64_t steps;  // the longest budget asked for so far
  std::vector<Assignment> varied;  // env, algo, any swept setting, and last the seed
};

struct Plan {
  Options common;
  std::vector<PlanRow> rows;

  // Throws UsageError if the folder holds no plan.
  static Plan load(const std::filesystem::path& folder);
  void save(const std::filesystem::path& folder) const;

  // The plan's settings go over `options`. Those that the row's task and method do not have are left out.
  Job job(const PlanRow& row, const std::filesystem::path& folder, Options options = {}) const;

  // Each run once.
  std::vector<Job> jobs(const std::filesystem::path& folder) const;

  // This plan added to any that the folder holds. Throws UsageError if their settings differ.
  Plan merged_with_stored(const std::filesystem::path& folder) const;
};

}  // namespace ddma
