// Summaries of samples, and estimates with intervals: 95% unless another confidence is asked for.
#pragma once

#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "core/rng.h"

namespace ddma {

using Sample = std::vector<double>;
using Strata = std::vector<Sample>;  // for each task, one score a seed

inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

// The bounds are infinite if there are too few values to tell.
struct Estimate {
  double value, low, high;

  // "12.3 [10.1, 14.5]"
  std::string text() const;
};

inline constexpr Estimate kNoEstimate = {NAN, NAN, NAN};

// What is known of a measure before any seed is run. With no span, intervals are plain Student's or Welch's.
struct Scale {
  double span = 0;          // how far apart two seeds can lie: scripted minus random, or 1 for a share
  bool two_valued = false;  // each seed lands near one end of the span or the other
};

// With fewer decimals for larger numbers.
std::string rounded_text(double value);

// With 4 decimals, or empty if it is not finite.
std::string csv_cell(double value);

double average(const Sample& sample);

// Unbiased, of two or more values.
double variance(const Sample& sample);

// The value below which this share of the sample lies, interpolated.
double quantile(Sample sample, double share);

// Student's interval for a mean, and Welch's for the mean of a minus that of b. If a sample's seeds all
// agree, or the scale is two-valued, they are widened by the share of seeds that might lie a span away
// unseen.
Estimate estimate_mean(const Sample& sample, Scale scale = {}, double confidence = 0.95);
Estimate estimate_difference(const Sample& a, const Sample& b, Scale scale = {}, double confidence = 0.95);

// Two-sided: one minus the confidence at which that interval reaches 0. NaN with under 2 seeds on a side.
double p_value(const Sample& a, const Sample& b, Scale scale = {});

// Holm's step-down adjustment. NaNs stay NaN and are not counted.
Sample holm_adjusted(const Sample& p);

// Every report draws the same resamples.
inline Rng bootstrap_rng() { return Rng(1).fork(Stream::kBootstrap); }

// These follow Agarwal et al. (2021), with percentile intervals from resampling seeds within each task.
// The first weighs every run alike, and the others every task.
// The mean of the middle half of all scores.
Estimate interquartile_mean(const Strata& scores, Rng rng);
// The mean shortfall from a score of 1.
Estimate optimality_gap(const Strata& scores, Rng rng);
// The share of runs that score more than the threshold: one point of a performance profile.
Estimate share_above(const Strata& scores, double threshold, Rng rng);
// The chance that a run of a beats a run of b on a task drawn at random. A tie counts half.
Estimate probability_of_improvement(const Strata& a, const Strata& b, Rng rng);

}  // namespace ddma
