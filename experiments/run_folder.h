// A finished run's files, written and read back. docs/formats.md describes each.
//
// Every reader throws DamagedFile or UsageError with the name of a file that is missing, damaged or foreign.
#pragma once

#include "experiments/run.h"

namespace ddma {

inline constexpr const char* kSettingsFile = "settings.txt";
inline constexpr const char* kCurveFile = "curve.csv";
inline constexpr const char* kPolicyFile = "policy.bin";

void save_results(const std::filesystem::path& folder, Run& run);

RunSettings load_settings(const std::filesystem::path& folder);

// Binary files begin with their run's settings. This reads them, refuses another run's, and returns the
// budget that they name.
std::int64_t check_settings(Archive& archive, const RunSettings& settings, const std::filesystem::path& file);

struct CurvePoint {
  std::int64_t step;
  double value;
  std::string digits;  // as written
};

// What a run's CSV files hold.
struct RunTables {
  std::vector<CurvePoint> curve;       // every evaluation up to the budget
  std::vector<double> visits;          // for each cell, if the task is the corridor
  Strings failed_pretrainings;         // a line for each twin that ended no better than a random policy
  std::int64_t pretraining_steps = 0;  // of all twins, wherever they were trained

  static RunTables load(const std::filesystem::path& folder, const RunSettings& settings);
};

// A finished run's policy.
class StoredPolicy {
 public:
  explicit StoredPolicy(const std::filesystem::path& folder);

  const RunSettings& settings() const { return settings_; }
  const Learner& learner() const { return *learner_; }

  // False if the run's other files have been replaced by longer ones, and the policy not yet.
  bool is_current() const { return steps_ == settings_.loop.steps; }

 private:
  RunSettings settings_;
  Experts experts_;  // only training reads them
  Workspace work_;
  std::unique_ptr<Learner> learner_;
  std::int64_t steps_ = 0;
};

}  // namespace ddma
