#include "experiments/report/stats.h"

#include <cmath>

#include "tests/check.h"

namespace ddma {
namespace {

Sample normal_sample(Rng& rng, int count, double mean, double deviation) {
  std::vector<float> draws(count);
  rng.fill_normal(draws);
  Sample sample;
  for (const float draw : draws) sample.push_back(mean + deviation * draw);
  return sample;
}

// The share of simulated intervals that hold the truth.
template <class Simulate>
double coverage(int trials, double truth, Simulate simulate) {
  Rng rng(1);
  double held = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const Estimate estimate = simulate(rng);
    held += estimate.low <= truth && truth <= estimate.high ? 1 : 0;
  }
  return held / trials;
}

Strata three_tasks(Rng& rng, int seeds) {
  return {normal_sample(rng, seeds, -0.5, 1), normal_sample(rng, seeds, 0, 1),
          normal_sample(rng, seeds, 0.5, 1)};
}

// The expected values in the next three cases are from scipy.stats: t.ppf, ttest_1samp, ttest_ind, trim_mean
// and mannwhitneyu.
TEST(critical_values_match_scipy) {
  CHECK_NEAR(t_critical(1), 12.706204736174694, 1e-6);
  CHECK_NEAR(t_critical(2), 4.302652729749462, 1e-6);
  CHECK_NEAR(t_critical(3), 3.1824463052837078, 1e-6);
  CHECK_NEAR(t_critical(4.7), 2.62072607535317, 1e-6);
  CHECK_NEAR(t_critical(30), 2.0422724563012378, 1e-6);
  CHECK_NEAR(t_critical(1999), 1.9611514201705613, 1e-6);
}

TEST(intervals_match_scipy) {
  const Sample a = {1, 2, 4, 8.5}, b = {0, 0.5, -1, 1, 0.25};
  CHECK_NEAR(estimate_mean(a).low, -1.4174617883960439, 1e-6);
  CHECK_NEAR(estimate_mean(a).high, 9.167461788396043, 1e-6);
  CHECK_NEAR(estimate_difference(a, b).low, -1.4528087016650333, 1e-6);
  CHECK_NEAR(estimate_difference(a, b).high, 8.902808701665034, 1e-6);
}

TEST(scores_across_tasks_match_scipy) {
  CHECK_NEAR(interquartile_mean({{200, 2, 3, 5, 8}, {13, 21, 34, 55, 1}}, Rng(1)).value, 14, 1e-12);
  CHECK_NEAR(probability_of_improvement({{1, 2, 4, 8.5}}, {{0, 2, 3, 9, 1}}, Rng(1)).value, 0.6, 1e-12);
}

TEST(no_variance_gives_a_point_and_one_value_no_interval) {
  const Estimate tie = estimate_difference(Sample(7, 0.1), Sample(4, 0.1));
  CHECK(tie.low == 0 && tie.high == 0);
  CHECK_NEAR(estimate_difference({1, 2, 4, 8.5}, Sample(4, 0)).high, 9.167461788396043, 1e-6);
  CHECK(std::isinf(estimate_difference({1}, {1, 2}).low));
  CHECK(estimate_mean({12}).text() == "12.0");
}

TEST(resampling_stays_within_each_task) {
  const Estimate estimate = interquartile_mean({Sample(4, 0), Sample(4, 1)}, Rng(1));
  CHECK(estimate.low == 0.5 && estimate.high == 0.5);
}

TEST(t_intervals_cover_95_percent_with_four_seeds) {
  CHECK_NEAR(coverage(2000, 3, [](Rng& rng) { return estimate_mean(normal_sample(rng, 4, 3, 2)); }), 0.95,
             0.015);
  const auto unequal_variances = [](Rng& rng) {
    const Sample a = normal_sample(rng, 4, 3, 5);
    return estimate_difference(a, normal_sample(rng, 4, 1, 1));
  };
  CHECK_NEAR(coverage(2000, 2, unequal_variances), 0.95, 0.015);
}

// Percentile intervals are too narrow with few seeds, as the page says.
TEST(bootstrap_intervals_cover_about_90_percent_with_four_seeds) {
  const auto mean = [](Rng& rng) { return interquartile_mean(three_tasks(rng, 4), Rng(2)); };
  const auto improvement = [](Rng& rng) {
    const Strata a = three_tasks(rng, 4);
    return probability_of_improvement(a, three_tasks(rng, 4), Rng(2));
  };
  CHECK_NEAR(coverage(80, 0, mean), 0.9, 0.08);
  CHECK_NEAR(coverage(80, 0.5, improvement), 0.9, 0.08);
}

}  // namespace
}  // namespace ddma
