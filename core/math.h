// Elementary functions from +, *, / and fma alone. The C library's differ in the last bit between systems,
// which would change a run. Each is a truncated Taylor series, good to a few units in the last place.
#pragma once

#include <numbers>

#include "core/simd.h"

namespace ddma::math {

using simd::Vec;

// c0 + c1 x + c2 x² + ..., by Horner's rule.
template <class... Higher>
Vec polynomial(Vec x, float c0, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return simd::splat(c0);
  } else {
    return simd::fma(polynomial(x, higher...), x, simd::splat(c0));
  }
}

// e^x as scale × (1 + rest), where scale is a power of two.
struct SplitExp {
  Vec scale, rest;
};

inline SplitExp split_exp(Vec x) {
  constexpr float kRounder = 0x1.8p23F;  // adding it leaves the nearest integer in the low bits
  constexpr float kLn2High = std::numbers::ln2_v<float>;
  constexpr auto kLn2Low = static_cast<float>(std::numbers::ln2 - kLn2High);
  x = x < -80 ? simd::splat(-80) : x;
  x = x > 80 ? simd::splat(80) : x;
  const Vec shifted = x * std::numbers::log2e_v<float> + kRounder;
  const Vec n = shifted - kRounder;
  const Vec r = simd::fma(n, simd::splat(-kLn2Low), simd::fma(n, simd::splat(-kLn2High), x));
  return {Vec((simd::Bits(shifted) + 127) << 23),
          r * polynomial(r, 1, 1 / 2.F, 1 / 6.F, 1 / 24.F, 1 / 120.F, 1 / 720.F, 1 / 5040.F)};
}

// e^x for x up to 80. Below e^-40 it gives 0, which keeps slow denormal numbers out of the gradients.
inline Vec exp(Vec x) {
  const SplitExp e = split_exp(x);
  return x < -40 ? Vec{} : simd::fma(e.scale, e.rest, e.scale);
}

// e^x − 1, accurate near 0.
inline Vec expm1(Vec x) {
  const SplitExp e = split_exp(x);
  return simd::fma(e.scale, e.rest, e.scale - 1);
}

inline Vec tanh(Vec x) {
  const Vec grown = expm1(2 * simd::abs(x));
  const Vec ratio = (grown < 2 ? grown : simd::splat(2)) / (grown + 2);
  const Vec y = grown < 2 ? ratio : 1 - ratio;
  return x < 0 ? -y : y;
}

// ln x for positive normal x. With x = 2^n m and m near 1, ln m = 2 artanh((m − 1)/(m + 1)).
inline Vec log(Vec x) {
  constexpr std::uint32_t kRootHalfBits = 0x3F3504F3;
  const simd::Ints n = simd::Ints(simd::Bits(x) - kRootHalfBits) >> 23;
  const Vec m = Vec(simd::Bits(x) - (simd::Bits(n) << 23));
  const Vec s = (m - 1) / (m + 1);
  const Vec log_m = s * polynomial(s * s, 2, 2 / 3.F, 2 / 5.F, 2 / 7.F, 2 / 9.F);
  return simd::fma(__builtin_convertvector(n, Vec), simd::splat(std::numbers::ln2_v<float>), log_m);
}

// sin x for |x| up to π/2.
inline Vec sin(Vec x) {
  return x * polynomial(x * x, 1, -1 / 6.F, 1 / 120.F, -1 / 5040.F, 1 / 362880.F, -1 / 39916800.F);
}

// ln(1 + e^x)
inline float softplus(float x) {
  if (x > 17) return x;
  return x < -17 ? 0 : log(1 + exp(simd::splat(x)))[0];
}

}  // namespace ddma::math
