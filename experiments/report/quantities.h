// What the paper's statements are about, as one number for each seed.
#pragma once

#include "experiments/report/results.h"

namespace ddma {

enum class Quantity : std::uint8_t {
  kStart,
  kArea,
  kEnd,
  kVisitsNearCorridor,
  kCleanArrival,
  kExtraStrength
};

const char* quantity_name(Quantity quantity);

// A seed that cannot show the quantity is left out. If `charged`, DDMA pays for its pre-training.
Sample measure(Quantity quantity, const Series& series, bool charged);

}  // namespace ddma
