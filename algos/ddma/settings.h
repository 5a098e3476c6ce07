// The settings that DDMA adds to its base rule.
#pragma once

#include <optional>

#include "algos/schedule.h"
#include "envs/env.h"

namespace ddma {

struct DetectorSettings {
  float percentile, rate;
  int width, steps, batch;
};

struct FocusSettings {
  // Where p comes from. The last two are for testing the first: the detector's p at some place met lately,
  // and the truth.
  enum class Source : std::uint8_t { kDetector, kRandom, kOracle };

  bool has_detector() const { return source != Source::kOracle; }

  Source source;
  DetectorSettings detector{};
  int every = 0, window = 0;     // how often the detector is fitted, and on how many transitions
  float k = 0;                   // Eq. 2 and 3
  bool doubled_gain = false;     // the released code's g
  Schedule alpha{};              // Eq. 5
  bool counts_episodes = false;  // T in Eq. 6
  float budget = 0;              // if not 0, the mean extra ε, which replaces Eq. 6
};

struct DdmaSettings {
  bool transfer, copied_targets;
  std::optional<FocusSettings> focus;

  static DdmaSettings read(Options& from, const Spaces& spaces);
};

}  // namespace ddma
