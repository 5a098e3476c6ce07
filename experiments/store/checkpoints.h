// A run's whole state, saved in its folder as checkpoint-<step>.bin.
//
// A checkpoint from past a budget is left alone by that budget, so it survives for the longer one.
#pragma once

#include <filesystem>

#include "experiments/run.h"

namespace ddma {

inline constexpr const char* kLastCheckpoint = "checkpoint-last.bin";  // a finished run's, if it is kept

using Warn = std::function<void(const std::string&)>;

// Replaces the earlier ones.
void save_checkpoint(const std::filesystem::path& folder, Run& run);
void save_last_checkpoint(const std::filesystem::path& folder, Run& run);

// The run at its latest sound checkpoint, or null. Throws UsageError for another run's checkpoint.
std::unique_ptr<Run> load_checkpoint(const std::filesystem::path& folder, const RunSettings& settings,
                                     const Warn& damaged);

// Those from the way to a run that has ended, and any left half written. One from the way to a longer budget
// is not spent, unless the run that ended went through it.
std::vector<std::filesystem::path> spent_checkpoints(const std::filesystem::path& folder,
                                                     const RunSettings& ended, bool went_through);

}  // namespace ddma
