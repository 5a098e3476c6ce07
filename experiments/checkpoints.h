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

void remove_checkpoints(const std::filesystem::path& folder, std::int64_t budget);

// Those that a killed process left half written.
void remove_partial_checkpoints(const std::filesystem::path& folder);

// Those left from the way to a finished run. One from the way to a longer budget is not spent.
std::vector<std::filesystem::path> spent_checkpoints(const std::filesystem::path& folder,
                                                     const RunSettings& finished);

}  // namespace ddma
