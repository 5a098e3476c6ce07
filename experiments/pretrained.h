// pretrained.bin: one run's single-agent policies, which other runs can start from.
#pragma once

#include "experiments/run.h"

namespace ddma {

inline constexpr const char* kPretrainedFile = "pretrained.bin";

void save_pretrained(const std::filesystem::path& file, RunSettings settings, Experts& experts);

// The single-agent policies that --pretrained names, if it is set.
std::optional<Experts> load_pretrained(const RunSettings& settings);

// Makes --pretrained an absolute path and records its checksum, so that the settings identify the run.
void pin_pretrained(Options& options);

}  // namespace ddma
