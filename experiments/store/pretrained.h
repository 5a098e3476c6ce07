// pretrained.bin: one run's pre-training, which other runs can start from.
#pragma once

#include <filesystem>

#include "experiments/run.h"

namespace ddma {

inline constexpr const char* kPretrainedFile = "pretrained.bin";

void save_pretrained(const std::filesystem::path& file, RunSettings settings, Experts& experts);

// The pre-training that --pretrained names, if it is set.
std::optional<Experts> load_borrowed(const RunSettings& settings);

// That, or else the one that a shorter run has left in this run's folder, if it is sound.
std::optional<Experts> load_pretrained(const std::filesystem::path& folder, const RunSettings& settings);

// Makes --pretrained an absolute path, records its checksum, and takes the settings of the pre-training from
// its source. Throws UsageError if other values are given for those.
void pin_pretrained(Options& options, const Catalogue& catalogue);

}  // namespace ddma
