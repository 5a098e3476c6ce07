// The elementary functions and the random numbers.
#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <vector>

#include "core/math.h"
#include "core/rng.h"
#include "tests/check.h"

namespace ddma::test {
namespace {

using simd::splat;
using simd::Vec;

// Over [low, high], to 4 units in the last place.
void check_against_libm(Vec (*ours)(Vec), double (*theirs)(double), double low, double high) {
  constexpr int kPoints = 4000;
  for (int i = 0; i <= kPoints; ++i) {
    const auto x = static_cast<float>(low + (high - low) * i / kPoints);
    const double expected = theirs(x);
    CHECK_NEAR(ours(splat(x))[i % simd::kLanes], expected, 4 * 0x1p-23 * std::abs(expected));
  }
}

// The Kolmogorov-Smirnov test, at a level of about 0.001.
void check_distribution(std::vector<float> draws, double (*cdf)(double)) {
  std::sort(draws.begin(), draws.end());
  const auto n = static_cast<double>(draws.size());
  for (std::size_t i = 0; i < draws.size(); ++i) {
    CHECK_NEAR(cdf(draws[i]), (i + 0.5) / n, 1.95 / std::sqrt(n));
  }
}

constexpr int kDraws = 40'000;

TEST(exp) {
  check_against_libm(math::exp, std::exp, -40, 80);
  check_against_libm(math::exp, std::exp, -1, 1);
  CHECK(math::exp(splat(0))[0] == 1);
  CHECK(math::exp(splat(-41))[0] == 0 && math::exp(splat(-1e30F))[0] == 0);
}

TEST(expm1) {
  for (const double reach : {1e-6, 1.0, 80.0}) check_against_libm(math::expm1, std::expm1, -reach, reach);
}

TEST(tanh) {
  for (const double reach : {1e-6, 2.0, 20.0, 1e30}) check_against_libm(math::tanh, std::tanh, -reach, reach);
}

TEST(log) {
  for (const double high : {1e-18, 1.01, 4.0, 1e30}) check_against_libm(math::log, std::log, high / 4, high);
}

TEST(sin) { check_against_libm(math::sin, std::sin, -std::numbers::pi / 2, std::numbers::pi / 2); }

TEST(softplus) {
  for (float x = -30; x < 300; x += 0.125F) {
    CHECK_NEAR(math::softplus(x), std::log1p(std::exp(double{x})), 3e-7 * std::max(x, 1.0F));
  }
}

TEST(nan_passes_through_so_that_divergence_is_seen) {
  for (const auto function : {math::exp, math::expm1, math::tanh}) {
    CHECK(std::isnan(function(splat(NAN))[0]));
  }
}

TEST(dot_forms_the_same_partial_sums_at_any_width) {
  Rng rng(1);
  for (int count = 1; count <= 64; ++count) {
    std::array<float, 64> a{}, b{};
    std::array<float, 16> part{};
    for (int i = 0; i < count; ++i) {
      a[i] = rng.uniform(-1, 1);
      b[i] = rng.uniform(-1, 1);
      part[i % 16] = std::fma(a[i], b[i], part[i % 16]);
    }
    for (int half = 8; half > 0; half /= 2) {
      for (int i = 0; i < half; ++i) part[i] += part[i + half];
    }
    CHECK(simd::dot(a.data(), b.data(), count) == part[0]);
  }
}

TEST(uniform) {
  Rng rng(2);
  std::vector<float> draws(kDraws);
  for (float& x : draws) x = rng.uniform(-1, 3);
  check_distribution(draws, [](double x) { return (x + 1) / 4; });
  CHECK(std::all_of(draws.begin(), draws.end(), [](float x) { return x >= -1 && x < 3; }));
}

TEST(normal) {
  std::vector<float> draws(kDraws);
  Rng(3).fill_normal(draws);
  check_distribution(draws, [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; });
  double neighbours = 0;
  for (int i = 1; i < kDraws; ++i) neighbours += draws[i - 1] * draws[i];
  CHECK_NEAR(neighbours / kDraws, 0, 0.02);
}

TEST(normal_in_the_short_pieces_that_actions_use) {
  Rng rng(4);
  std::vector<float> draws(kDraws);
  for (int i = 0; i < kDraws; i += 5) rng.fill_normal({&draws[i], 5});
  check_distribution(draws, [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; });
}

TEST(gumbel) {
  std::vector<float> draws(kDraws);
  Rng(5).fill_gumbel(draws);
  check_distribution(draws, [](double x) { return std::exp(-std::exp(-x)); });
}

// Rows are padded to the vector width, so the length of a fill must change neither its start nor what
// follows.
TEST(a_short_fill_is_a_prefix_of_a_long_one) {
  Rng a(6), b(6);
  std::vector<float> few(19), many(48);
  a.fill_normal(few);
  b.fill_normal(many);
  CHECK(std::equal(few.begin(), few.end(), many.begin()));
  CHECK(a.next() == b.next());
}

TEST(below_and_pick) {
  Rng rng(7);
  const std::array<float, 5> chances = {0.1F, 0, 0.5F, 0.15F, 0.25F};
  std::array<double, 5> even{}, picked{};
  for (int i = 0; i < kDraws; ++i) {
    even.at(rng.below(5)) += 1.0 / kDraws;
    picked.at(rng.pick(chances)) += 1.0 / kDraws;
  }
  for (int k = 0; k < 5; ++k) {
    CHECK_NEAR(even[k], 0.2, 0.01);
    CHECK_NEAR(picked[k], chances[k], chances[k] > 0 ? 0.01 : 0);
  }
}

TEST(seeds_and_forks_give_separate_streams) {
  std::set<std::uint64_t> seen;
  std::size_t drawn = 0;
  const auto draw = [&](Rng rng) {
    for (int i = 0; i < 20; ++i, ++drawn) seen.insert(rng.next());
  };
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const Rng root(seed);
    draw(root);
    for (std::uint64_t key = 0; key < 8; ++key) {
      draw(root.fork(key));
      draw(root.fork(static_cast<Stream>(key)));
    }
  }
  CHECK(seen.size() == drawn);
}

}  // namespace
}  // namespace ddma::test
