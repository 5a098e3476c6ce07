#include "experiments/report/stats.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "core/text.h"

namespace ddma {
namespace {

constexpr double kConfidence = 0.95;
constexpr int kResamples = 2000;

double count(const Sample& sample) { return static_cast<double>(sample.size()); }

int decimals_for(double magnitude) { return magnitude >= 10 || magnitude == 0 ? 1 : magnitude >= 1 ? 2 : 3; }

double variance_of_mean(const Sample& sample) {
  const double centre = average(sample);
  double squares = 0;
  for (const double x : sample) squares += (x - centre) * (x - centre);
  return squares / (count(sample) - 1) / count(sample);
}

Estimate t_interval(double value, double variance, double freedom) {
  const double half = variance > 0 ? t_critical(freedom) * std::sqrt(variance) : 0;
  return {value, value - half, value + half};
}

Strata resampled(const Strata& strata, Rng& rng) {
  Strata drawn = strata;
  for (std::size_t task = 0; task < strata.size(); ++task) {
    for (double& score : drawn[task]) score = strata[task][rng.below(static_cast<int>(strata[task].size()))];
  }
  return drawn;
}

Estimate bootstrap(const Strata& strata, Rng& rng, const std::function<double(const Strata&)>& statistic) {
  if (std::any_of(strata.begin(), strata.end(), [](const Sample& seeds) { return seeds.size() < 2; })) {
    return {statistic(strata), -kUnbounded, kUnbounded};
  }
  Sample values(kResamples);
  for (double& value : values) value = statistic(resampled(strata, rng));
  return {statistic(strata), quantile(values, (1 - kConfidence) / 2),
          quantile(values, (1 + kConfidence) / 2)};
}

}  // namespace

std::string Estimate::text() const {
  if (!std::isfinite(low)) return rounded_text(value);
  const int decimals = decimals_for(std::max(std::abs(low), std::abs(high)));
  return fixed(value, decimals) + " [" + fixed(low, decimals) + ", " + fixed(high, decimals) + "]";
}

std::string rounded_text(double value) { return fixed(value, decimals_for(std::abs(value))); }

// Summing offsets from the first value keeps the mean of equal values exact, and their variance zero.
double average(const Sample& sample) {
  double offsets = 0;
  for (const double x : sample) offsets += x - sample[0];
  return sample[0] + offsets / count(sample);
}

double quantile(Sample sample, double share) {
  std::sort(sample.begin(), sample.end());
  const double place = share * (count(sample) - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sample[below], sample[std::min(below + 1, sample.size() - 1)], place - std::floor(place));
}

double start_of(const Sample& returns) {
  return average(Sample(returns.begin(), returns.begin() + (std::ssize(returns) - 1) / 100 + 1));
}

double end_of(const Sample& returns) {
  const std::ptrdiff_t last = std::ssize(returns) - 1;
  return average(Sample(returns.begin() + std::min(last * 9 / 10 + 1, last), returns.end()));
}

double area_of(const Sample& returns) {
  if (returns.size() == 1) return returns[0];
  const double sum = std::accumulate(returns.begin(), returns.end(), 0.0);
  return (sum - (returns.front() + returns.back()) / 2) / static_cast<double>(returns.size() - 1);
}

Sample per_seed(const std::vector<Sample>& returns, double (*summary)(const Sample&)) {
  Sample values;
  for (const Sample& run : returns) values.push_back(summary(run));
  return values;
}

// With t = √ν tan θ the density is proportional to cos^(ν − 1) θ. Newton's method finds the angle up to which
// its integral, by Simpson's rule, is 95% of the whole.
double t_critical(double freedom) {
  constexpr int kSlices = 128, kIterations = 10;
  const auto density = [&](double angle) { return std::pow(std::cos(angle), freedom - 1); };
  const double whole =
      std::sqrt(std::numbers::pi) / 2 * std::exp(std::lgamma(freedom / 2) - std::lgamma((freedom + 1) / 2));
  double angle = 0;
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    double sum = density(0) + density(angle);
    for (int i = 1; i < kSlices; ++i) sum += (i % 2 == 1 ? 4 : 2) * density(angle * i / kSlices);
    angle += (kConfidence * whole - sum * angle / kSlices / 3) / density(angle);
  }
  return std::sqrt(freedom) * std::tan(angle);
}

Estimate estimate_mean(const Sample& sample) {
  if (sample.size() < 2) return {average(sample), -kUnbounded, kUnbounded};
  return t_interval(average(sample), variance_of_mean(sample), count(sample) - 1);
}

Estimate estimate_difference(const Sample& a, const Sample& b) {
  const double difference = average(a) - average(b);
  if (a.size() < 2 || b.size() < 2) return {difference, -kUnbounded, kUnbounded};
  const double of_a = variance_of_mean(a), of_b = variance_of_mean(b);
  if (of_a + of_b == 0) return {difference, difference, difference};
  const double share = of_a / (of_a + of_b);
  const double freedom = 1 / (share * share / (count(a) - 1) + (1 - share) * (1 - share) / (count(b) - 1));
  return t_interval(difference, of_a + of_b, freedom);
}

Estimate interquartile_mean(const Strata& scores, Rng rng) {
  return bootstrap(scores, rng, [](const Strata& strata) {
    Sample all;
    for (const Sample& task : strata) all.insert(all.end(), task.begin(), task.end());
    std::sort(all.begin(), all.end());
    const std::ptrdiff_t quarter = std::ssize(all) / 4;
    return average(Sample(all.begin() + quarter, all.end() - quarter));
  });
}

Estimate probability_of_improvement(const Strata& a, const Strata& b, Rng rng) {
  Strata both = a;
  both.insert(both.end(), b.begin(), b.end());
  return bootstrap(both, rng, [tasks = a.size()](const Strata& strata) {
    Sample chances;
    for (std::size_t task = 0; task < tasks; ++task) {
      double wins = 0;
      for (const double x : strata[task]) {
        for (const double y : strata[tasks + task]) wins += x > y ? 1 : x == y ? 0.5 : 0;
      }
      chances.push_back(wins / count(strata[task]) / count(strata[tasks + task]));
    }
    return average(chances);
  });
}

}  // namespace ddma
