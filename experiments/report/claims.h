// A verdict on each statement that the paper makes of its figures. docs/claims.md gives the rules.
#pragma once

#include "experiments/report/results.h"

namespace ddma {

// From worst to best: a claim gets the worst verdict of its comparisons.
enum class Verdict : std::uint8_t { kContradicted, kInconclusive, kSupported };

const char* verdict_name(Verdict verdict);

struct Finding {
  std::string figure, claim;
  std::string measure;   // what the effect is, in words
  bool charged = false;  // our variant of a claim, in which DDMA pays for its pre-training
  Verdict verdict = Verdict::kInconclusive;
  std::optional<Estimate> effect;  // of the comparison least favourable to the claim ...
  std::string against;             // ... and what that was with
  std::size_t seeds = 0;           // the fewest on any side
  std::string reason;
  Strings comparisons;  // each one's effect, in words
};

// The findings on one figure; none for a sweep.
std::vector<Finding> judge(const FigureResults& figure);

}  // namespace ddma
