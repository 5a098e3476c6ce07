// A run's own folder, written and read back. docs/outputs.md describes each file.
//
// Every reader throws DamagedFile or UsageError with the name of a file that is missing, damaged or foreign.
#pragma once

#include "experiments/store/record.h"

namespace ddma {

inline constexpr const char* kSettingsFile = "settings.txt";
inline constexpr const char* kCurveFile = "curve.csv";
inline constexpr const char* kLongerCurveFile = "curve-so-far.csv";  // while a finished run is lengthened
inline constexpr const char* kPolicyFile = "policy.bin";
inline constexpr const char* kBestFile = "best.bin";
inline constexpr const char* kProbesFile = "critics.bin";
inline constexpr const char* kRecordFile = "record.txt";

RunSettings load_settings(const std::filesystem::path& folder, const Catalogue& catalogue);

// Binary files begin with their run's settings. This reads them, refuses another run's, and returns the
// budget that they name.
std::int64_t check_settings(Archive& archive, const RunSettings& settings, const std::filesystem::path& file);

// Throws UsageError if the folder holds another run, or a file that this run would wrongly replace.
void require_room(const std::filesystem::path& folder, const RunSettings& settings);

// Whether a run has ever been finished here, whatever state its files are in now.
bool was_finished(const std::filesystem::path& folder);

void save_results(const std::filesystem::path& folder, Run& run, const Record& record);

// A diverged run leaves its record and curve under names of their own, so the folder stays free for another
// try.
void save_divergence(const std::filesystem::path& folder, Run& run, const Record& record);

// The record of the run that is finished here, checked against the folder's other files.
std::optional<Record> load_finished(const std::filesystem::path& folder, const Catalogue& catalogue);

// That, and the record of each run that diverged here.
std::vector<Record> load_results(const std::filesystem::path& folder, const Catalogue& catalogue);

// The record of this run, finished here at its budget or a longer one, or diverged.
std::optional<Record> load_result(const std::filesystem::path& folder, const RunSettings& settings);

// A run's final policy, or its best. Of a run that is stopped or still training, it is the latest
// checkpoint's.
class StoredPolicy {
 public:
  StoredPolicy(const std::filesystem::path& folder, const Catalogue& catalogue, bool best = false);

  const RunSettings& settings() const { return settings_; }
  const Learner& learner() const { return *learner_; }
  std::int64_t step() const { return step_; }

  // Also the weights that the learner's probes read.
  void load_probes(const std::filesystem::path& folder);

 private:
  void load_unfinished(const std::filesystem::path& folder, bool best);

  RunSettings settings_;
  Experts experts_;  // only training reads them
  Workspace work_;
  std::unique_ptr<Learner> learner_;
  std::int64_t step_ = 0;
  bool has_probes_ = false;
};

}  // namespace ddma
