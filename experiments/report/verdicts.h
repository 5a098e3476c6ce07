// From one value a seed to a verdict. docs/claims.md gives the rules.
#pragma once

#include <cstdint>

#include "experiments/report/stats.h"

namespace ddma {

enum class Verdict : std::uint8_t { kContradicted, kNegligible, kInconclusive, kSupported };

const char* verdict_name(Verdict verdict);

// What a claim says of its effects, and what the margin is to it.
enum class Test : std::uint8_t {
  kHigher,     // above 0; the margin is the smallest effect that matters
  kLower,      // below 0; likewise
  kLevel,      // within ± the margin
  kBelow,      // below the margin
  kEverySeed,  // each seed's value is 1; this has no margin, rival or interval
};

struct Ruling {
  Verdict verdict;
  std::vector<Estimate> effects;  // at 95%: own minus each rival, or own alone if there is none
  std::size_t deciding;           // the effect that the verdict rests on
  std::string reason;             // a short clause
};

// No sample may be empty.
Ruling rule_on(Test test, const Sample& own, const std::vector<Sample>& rivals, double margin, Scale scale);

}  // namespace ddma
