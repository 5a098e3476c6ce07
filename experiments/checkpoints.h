// A run's whole state, saved in its folder as checkpoint-<step>.bin.
//
// A checkpoint from past a budget is left alone by that budget, so it survives for the longer one.
#pragma once

#include <filesystem>
#include <functional>

#include "experiments/run.h"

namespace ddma {

// Replaces the earlier ones.
void save_checkpoint(const std::filesystem::path& folder, Run& run);

// The run at its latest sound checkpoint, or at its start. Throws UsageError for another run's checkpoint.
std::unique_ptr<Run> resume_run(const std::filesystem::path& folder, const RunSettings& settings,
                                const std::function<void(const std::string&)>& warn);

bool has_checkpoints(const std::filesystem::path& folder, std::int64_t budget);
void remove_checkpoints(const std::filesystem::path& folder, std::int64_t budget);

// What a killed process has left: half-written checkpoints, and if the run is finished, those that led to it.
void remove_partial_checkpoints(const std::filesystem::path& folder);
void remove_spent_checkpoints(const std::filesystem::path& folder, const RunSettings& finished);

}  // namespace ddma
