// A run's files: reading them back. docs/formats.md describes each.
//
// Every reader throws DamagedFile or UsageError with the name of a file that is missing, damaged or foreign.
#pragma once

#include "experiments/run.h"

namespace ddma {

inline constexpr const char* kSettingsFile = "settings.txt";
inline constexpr const char* kCurveFile = "curve.csv";
inline constexpr const char* kPolicyFile = "policy.bin";
inline constexpr const char* kVisitsFile = "visits.csv";
inline constexpr const char* kPretrainingFile = "pretraining.csv";
inline constexpr const char* kPretrainedFile = "pretrained.bin";

RunSettings load_settings(const std::filesystem::path& folder);

// Binary files begin with their run's settings. This saves them, or loads them and refuses another run's.
// Returns the budget that they name.
std::int64_t settings_state(Archive& archive, const RunSettings& settings, const std::filesystem::path& file);

struct CurvePoint {
  std::int64_t step;
  double value;
  std::string digits;  // as written
};

// Checks that it has every evaluation up to the budget in `settings`.
std::vector<CurvePoint> load_curve(const std::filesystem::path& folder, const RunSettings& settings);

// A line for each twin whose pre-training ended no better than a random policy.
Strings failed_pretrainings(const std::filesystem::path& folder, const RunSettings& settings);

// A finished run's policy.
class StoredPolicy {
 public:
  explicit StoredPolicy(const std::filesystem::path& folder);

  const RunSettings& settings() const { return settings_; }
  const Learner& learner() const { return *learner_; }
  std::int64_t steps() const { return steps_; }

 private:
  RunSettings settings_;
  Experts experts_;  // only training reads them
  Workspace work_;
  std::unique_ptr<Learner> learner_;
  std::int64_t steps_ = 0;
};

// The single-agent policies that --pretrained names, if it is set.
std::optional<Experts> load_pretrained(const RunSettings& settings);

// Makes --pretrained an absolute path and records its checksum, so that the settings identify the run.
void pin_pretrained(Options& options);

}  // namespace ddma
