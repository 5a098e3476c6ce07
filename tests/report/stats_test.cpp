#include "experiments/report/stats.h"

#include <cmath>
#include <numeric>

#include "core/text.h"
#include "tests/check.h"

namespace ddma {
namespace {

constexpr Scale kReturn{30}, kCorridor{30, true};

Sample normal_sample(Rng& rng, int count, double mean, double deviation) {
  std::vector<float> draws(count);
  rng.fill_normal(draws);
  Sample sample;
  for (const float draw : draws) sample.push_back(mean + deviation * draw);
  return sample;
}

Sample corridor_sample(Rng& rng, int count, double failure_rate) {
  Sample sample(count);
  for (double& end : sample) {
    end = rng.uniform() < failure_rate ? 0 : 30;
    end += rng.uniform(-0.25F, 0.25F);
  }
  return sample;
}

Sample counting_from(double first, int count) {
  Sample sample(count);
  std::iota(sample.begin(), sample.end(), first);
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

// The SciPy values are from scipy.stats 1.17.1: t.ppf, ttest_1samp, ttest_ind, binomtest and
// barnard_exact.
TEST(critical_values_match_scipy) {
  const auto critical = [](int seeds, double confidence) {
    const Sample sample = counting_from(0, seeds);
    const Estimate estimate = estimate_mean(sample, {}, confidence);
    return (estimate.high - estimate.value) / std::sqrt(variance(sample) / seeds);
  };
  CHECK_NEAR(critical(2, 0.95), 12.706204736174694, 1e-9);
  CHECK_NEAR(critical(2, 0.9999), 6366.197671316637, 1e-6);
  CHECK_NEAR(critical(3, 0.95), 4.302652729749462, 1e-9);
  CHECK_NEAR(critical(4, 0.9875), 5.391949071934058, 1e-9);
  CHECK_NEAR(critical(31, 0.95), 2.0422724563012378, 1e-9);
  CHECK_NEAR(critical(2000, 0.95), 1.9611514201705613, 1e-9);
}

TEST(samples_that_vary_match_scipy_whatever_the_span) {
  const Sample a = {1, 2, 4, 8.5}, b = {0, 0.5, -1, 1, 0.25};
  for (const Scale scale : {Scale{}, kReturn}) {
    CHECK_NEAR(estimate_mean(a, scale).low, -1.4174617883960439, 1e-9);
    CHECK_NEAR(estimate_mean(a, scale).high, 9.167461788396043, 1e-9);
    CHECK_NEAR(estimate_difference(a, b, scale).low, -1.4528087016650333, 1e-9);
    CHECK_NEAR(estimate_difference(a, b, scale).high, 8.902808701665034, 1e-9);
    CHECK_NEAR(estimate_difference(a, b, scale, 0.9875).high, 12.268517665978608, 1e-9);
    CHECK_NEAR(p_value(a, b, scale), 0.10889769629806671, 1e-11);
    CHECK_NEAR(p_value(a, {3.5, 4, 2.5, 4.5, 3.75}, scale), 0.9022622137374902, 1e-11);
  }
}

TEST(tiny_p_values_match_scipy) {
  CHECK_NEAR(p_value(counting_from(57, 100), counting_from(0, 100)) / 4.440473388344421e-31, 1, 1e-9);
  CHECK_NEAR(p_value(counting_from(0, 100), counting_from(300, 100)) / 3.0766905398734637e-145, 1, 1e-9);
}

TEST(seeds_that_agree_match_the_exact_tests_of_scipy) {
  CHECK_NEAR(estimate_mean(Sample(20, 0), kReturn).high, 30 * 0.16843347098308548, 1e-9);
  CHECK_NEAR(p_value(Sample(4, 30), Sample(4, 0), kReturn), 0.0078125, 1e-12);
}

TEST(only_the_side_that_agrees_widens_a_difference) {
  const Estimate estimate = estimate_difference({1, 2, 4, 8.5}, Sample(20, 0), kReturn);
  CHECK_NEAR(estimate.high, 3.875 + std::hypot(9.167461788396043 - 3.875, 30 * 0.16843347098308548), 1e-9);
}

TEST(no_span_allows_a_point_and_one_value_gives_no_interval) {
  const Estimate tie = estimate_difference(Sample(7, 0.1), Sample(4, 0.1));
  CHECK(tie.low == 0 && tie.high == 0);
  CHECK(p_value(Sample(7, 0.1), Sample(4, 0.1)) == 1 && p_value({1, 1}, {2, 2}) == 0);
  CHECK_NEAR(estimate_difference({1, 2, 4, 8.5}, Sample(4, 0)).high, 9.167461788396043, 1e-9);
  CHECK(std::isinf(estimate_difference({1}, {1, 2}).low));
  CHECK(std::isnan(p_value({1, 2}, {1})));
  CHECK(estimate_mean({12}).text() == "12.0");
}

TEST(p_is_the_level_at_which_the_interval_reaches_zero) {
  for (const Scale scale : {kReturn, kCorridor}) {
    for (const Sample& a : {Sample(6, 30), Sample{30, 29, 30, 0, 29.5, 30}}) {
      for (const Sample& b : {Sample(9, 0), Sample{0, 1, 0, 30, 0}}) {
        CHECK_NEAR(estimate_difference(a, b, scale, 1 - p_value(a, b, scale)).low, 0, 1e-6);
      }
    }
  }
}

TEST(holm_keeps_the_order_and_skips_nan) {
  const Sample adjusted = holm_adjusted({0.04, std::nan(""), 0.01, 0.035, 0.7, 0.6});
  CHECK_NEAR(adjusted[2], 5 * 0.01, 1e-15);
  CHECK_NEAR(adjusted[3], 4 * 0.035, 1e-15);
  CHECK(adjusted[0] == adjusted[3] && std::isnan(adjusted[1]) && adjusted[4] == 1 && adjusted[5] == 1);
}

// From rliable's metrics and get_interval_estimates. Its resamples are not ours, so the bounds differ a
// little.
TEST(scores_across_tasks_match_rliable) {
  const Strata a = {{0.1, 0.5, 0.9, 1.3, 0.7, 0.2, 1.1, 0.6},
                    {0.4, 0.5, 1.6, 0.8, -0.2, 0.95, 0.3, 0.75},
                    {1, 1.2, 0.85, 0.5, 0.65, 1.4, 0.05, 0.9}};
  const Strata b = {{0.2, 0.5, 0.3, 0.9, 0, 0.45, 0.6, 0.1},
                    {0.5, 0.7, 0.1, 1, 0.35, 0.2, 0.8, 0.4},
                    {0.9, 0.3, 0.55, 1.1, 0.25, 0.5, 0.7, 0.15}};
  const auto check = [](const Estimate& actual, const Estimate& expected, double tolerance) {
    const test::Context context(expected.text());
    CHECK_NEAR(actual.value, expected.value, 1e-12);
    CHECK_NEAR(actual.low, expected.low, tolerance);
    CHECK_NEAR(actual.high, expected.high, tolerance);
  };
  check(interquartile_mean(a, Rng(1)), {0.7166666666666667, 0.525, 0.8958}, 0.015);
  check(optimality_gap(a, Rng(1)), {0.35625, 0.2313, 0.4958}, 0.015);
  check(share_above(a, 0.5, Rng(1)), {0.625, 0.4167, 0.7917}, 0.042);  // one run in 24
  check(probability_of_improvement(a, b, Rng(1)), {0.6666666666666666, 0.513, 0.8177}, 0.015);
}

TEST(unequal_numbers_of_seeds_leave_tasks_their_weight) {
  const Strata scores = {Sample(2, 0), Sample(8, 2)};
  CHECK(optimality_gap(scores, Rng(1)).value == 0.5 && share_above(scores, 1, Rng(1)).value == 0.5);
  CHECK_NEAR(probability_of_improvement({{1, 2, 4, 8.5}}, {{0, 2, 3, 9, 1}}, Rng(1)).value, 0.6, 1e-12);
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

TEST(two_valued_intervals_cover_at_any_failure_rate) {
  for (const int seeds : {20, 100}) {
    for (const double rate : {0.01, 0.05, 0.1, 0.25, 0.5}) {
      const test::Context context(to_text(seeds) + " seeds that fail at a rate of " + to_text(rate));
      const auto mean = [&](Rng& rng) { return estimate_mean(corridor_sample(rng, seeds, rate), kCorridor); };
      const auto difference = [&](Rng& rng) {
        const Sample a = corridor_sample(rng, seeds, rate);
        return estimate_difference(a, corridor_sample(rng, seeds, 1 - rate), kCorridor);
      };
      CHECK(coverage(600, 30 * (1 - rate), mean) > 0.925);
      CHECK(coverage(600, 30 * (1 - 2 * rate), difference) > 0.925);
    }
  }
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
