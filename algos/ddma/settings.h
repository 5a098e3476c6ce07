// The settings that DDMA adds to its base rule.
#pragma once

#include <optional>

#include "algos/schedule.h"

namespace ddma {

struct DetectorSettings {
  float percentile, rate;
  int width, steps, batch;
};

struct FocusSettings {
  DetectorSettings detector;
  int every = 0, window = 0;      // how often the detector is fitted, and on how many transitions
  float k = 0;                    // Eq. 2 and 3
  bool doubled_gain = false;      // the released code's g
  bool at_random_places = false;  // a control: as much exploration, wherever the agent is
  Schedule alpha{};               // Eq. 5
  bool counts_episodes = false;   // T in Eq. 6
};

struct DdmaSettings {
  bool transfer, copied_targets;
  std::optional<FocusSettings> focus;

  static DdmaSettings read(Options& from, bool discrete);
};

}  // namespace ddma
