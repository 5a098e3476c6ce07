#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "core/options.h"

namespace ddma {

// Falls linearly from `start` to `end` over `length` ticks. It knows nothing of the budget, so a short run is
// a prefix of a long one.
struct Schedule {
  float start = 0, end = 0;
  int length = 1;

  float at(std::int64_t ticks) const {
    const double progress = std::min(1.0, static_cast<double>(ticks) / length);
    return static_cast<float>(start + (double{end} - start) * progress);
  }

  // The settings <name>-start, <name>-end and <name>-decay.
  static Schedule read(Options& from, const std::string& name, Schedule fallback, float highest,
                       const std::string& what, const std::string& ticks) {
    return {from.real(name + "-start", fallback.start, {0, highest}, what + ", at first"),
            from.real(name + "-end", fallback.end, {0, highest}, what + ", in the end"),
            from.integer(name + "-decay", fallback.length, {1, 1'000'000'000}, ticks + " from start to end")};
  }
};

}  // namespace ddma
