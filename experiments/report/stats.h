// Summaries of samples, and estimates with 95% intervals.
#pragma once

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

// With fewer decimals for larger numbers.
std::string rounded_text(double value);

double average(const Sample& sample);

// The value below which this share of the sample lies, interpolated.
double quantile(Sample sample, double share);

// Summaries of one run's evenly spaced returns.
double start_of(const Sample& returns);  // the mean over the first 1%
double end_of(const Sample& returns);    // the mean over the last 10%
double area_of(const Sample& returns);   // the area under the curve, divided by its length

// The summary of each run.
Sample per_seed(const std::vector<Sample>& returns, double (*summary)(const Sample&));

// The t within which 95% of Student's distribution lies, for 1 or more degrees of freedom.
double t_critical(double freedom);

// Student's interval.
Estimate estimate_mean(const Sample& sample);

// Welch's interval for the mean of a minus that of b. It is a point if neither varies.
Estimate estimate_difference(const Sample& a, const Sample& b);

// These two follow Agarwal et al. (2021), with percentile intervals from resampling seeds within each task.
// The mean of the middle half of all scores.
Estimate interquartile_mean(const Strata& scores, Rng rng);
// The chance that a run of a beats a run of b on a task drawn at random. A tie counts half.
Estimate probability_of_improvement(const Strata& a, const Strata& b, Rng rng);

}  // namespace ddma
