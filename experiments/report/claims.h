// A verdict on each claim of a figure. docs/claims.md gives the rules.
#pragma once

#include "experiments/report/figure.h"

namespace ddma {

// If `charged`, the curve is moved right by the pre-training's steps, during which it scores as a random
// team.
Sample measure_curves(const Series& series, bool charged, double (Curve::*summary)() const);

template <double (Curve::*Summary)() const>
Sample measure_curves(const Series& series, bool charged) {
  return measure_curves(series, charged, Summary);
}

inline constexpr Quantity kStart = {"return in the first 1%", measure_curves<&Curve::start>};
inline constexpr Quantity kArea = {"mean return over training", measure_curves<&Curve::area>};
inline constexpr Quantity kEnd = {"return in the last 10%", measure_curves<&Curve::end>};

struct Finding {
  const FigureRuns* runs;
  const Claim* claim;
  bool charged;  // our variant of the claim, in which pre-training is paid for
  Verdict verdict = Verdict::kInconclusive;
  std::string reason{};
  std::optional<Estimate> effect{};  // the one that the verdict rests on ...
  std::string against{};             // ... and its rival, if any
  Strings comparisons{};             // the effect against each rival, in words
  double margin = 0;
  std::size_t seeds = 0;  // the fewest on any side

  std::string text() const { return claim->text + (charged ? " (pre-training charged)" : ""); }
};

// They point into `runs`.
std::vector<Finding> judge(const FigureRuns& runs);

// "9 supported, 2 contradicted, 1 negligible, 5 inconclusive", of the paper's own claims or of the charged
// ones.
std::string count_verdicts(const std::vector<Finding>& findings, bool charged);

inline constexpr const char* kClaimsColumns =
    "figure,claim,verdict,effect,low,high,seeds,reason,measure,against,pretraining_charged,comparisons";
std::string claims_csv(const std::vector<Finding>& findings);

}  // namespace ddma
