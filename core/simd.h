// One vector of floats, as wide as the target allows. The only file that uses intrinsics.
//
// Arithmetic, comparisons and `?:` come from the compiler's vector types. Every operation here is exactly
// rounded lane by lane, so the width never changes a result.
#pragma once

#include <cmath>
#include <cstdint>
#include <utility>

#if defined(DDMA_PORTABLE_LANES)
#define DDMA_LANES DDMA_PORTABLE_LANES
#elif defined(__AVX512F__)
#include <immintrin.h>
#define DDMA_AVX512
#define DDMA_LANES 16
#elif defined(__AVX2__) && defined(__FMA__)
#include <immintrin.h>
#define DDMA_AVX2
#define DDMA_LANES 8
#elif defined(__aarch64__)
#include <arm_neon.h>
#define DDMA_NEON
#define DDMA_LANES 4
#else
#define DDMA_LANES 4
#endif

namespace ddma::simd {

inline constexpr int kLanes = DDMA_LANES;
inline constexpr int kMaxLanes = 16;

using Vec = float __attribute__((vector_size(4 * kLanes)));
using Ints = std::int32_t __attribute__((vector_size(4 * kLanes)));
using Bits = std::uint32_t __attribute__((vector_size(4 * kLanes)));
typedef float UnalignedVec __attribute__((vector_size(4 * kLanes), aligned(4)));  // NOLINT: `using` drops it

// Each target supplies fma(a, b, c) = a b + c with one rounding, sqrt, a bit for each non-zero lane, and
// at_least(x, floor), which keeps NaN so that divergence is seen.
#if defined(DDMA_AVX512)
inline constexpr const char* kName = "AVX-512";
inline Vec at_least(Vec x, float floor) { return _mm512_maskz_max_ps(0xFFFF, _mm512_set1_ps(floor), x); }
inline Vec fma(Vec a, Vec b, Vec c) { return _mm512_fmadd_ps(a, b, c); }
inline Vec sqrt(Vec x) { return _mm512_maskz_sqrt_ps(0xFFFF, x); }
inline std::uint32_t nonzero_lanes(Vec x) {
  std::uint32_t lanes = _mm512_cmp_ps_mask(x, Vec{}, _CMP_NEQ_UQ);
  asm("" : "+r"(lanes));  // g++ 12 may otherwise spill the mask as 16 bits and read it back as 64
  return lanes;
}
#elif defined(DDMA_AVX2)
inline constexpr const char* kName = "AVX2";
inline Vec at_least(Vec x, float floor) { return _mm256_max_ps(_mm256_set1_ps(floor), x); }
inline Vec fma(Vec a, Vec b, Vec c) { return _mm256_fmadd_ps(a, b, c); }
inline Vec sqrt(Vec x) { return _mm256_sqrt_ps(x); }
inline std::uint32_t nonzero_lanes(Vec x) { return _mm256_movemask_ps(Vec(x != 0)); }
#elif defined(DDMA_NEON)
inline constexpr const char* kName = "NEON";
inline Vec at_least(Vec x, float floor) { return x < floor ? floor - Vec{} : x; }
inline Vec fma(Vec a, Vec b, Vec c) { return vfmaq_f32(c, a, b); }
inline Vec sqrt(Vec x) { return vsqrtq_f32(x); }
inline std::uint32_t nonzero_lanes(Vec x) { return vaddvq_u32(Bits(x != 0) & Bits{1, 2, 4, 8}); }
#else
inline constexpr const char* kName = "portable";
inline Vec at_least(Vec x, float floor) { return x < floor ? floor - Vec{} : x; }
inline Vec fma(Vec a, Vec b, Vec c) {
  for (int i = 0; i < kLanes; ++i) c[i] = std::fma(a[i], b[i], c[i]);
  return c;
}
inline Vec sqrt(Vec x) {
  for (int i = 0; i < kLanes; ++i) x[i] = std::sqrt(x[i]);
  return x;
}
inline std::uint32_t nonzero_lanes(Vec x) {
  std::uint32_t lanes = 0;
  for (int i = 0; i < kLanes; ++i) lanes |= std::uint32_t{x[i] != 0} << i;
  return lanes;
}
#endif

inline Vec load(const float* from) { return *reinterpret_cast<const UnalignedVec*>(from); }
inline void store(float* to, Vec x) { *reinterpret_cast<UnalignedVec*>(to) = x; }
inline Vec splat(float x) { return x - Vec{}; }
inline Vec abs(Vec x) { return Vec(Bits(x) & 0x7FFFFFFF); }

// The smallest whole number of vectors that holds `count` floats, in floats.
constexpr int padded(int count) { return (count + kLanes - 1) & -kLanes; }

using LaneIndices = std::make_integer_sequence<int, kLanes>;

// 0, 1, 2, ...
inline Ints lane_index() {
  return []<int... I>(std::integer_sequence<int, I...>) { return Ints{I...}; }
  (LaneIndices{});
}

// x with every lane from `count` on set to zero.
inline Vec first_lanes(Vec x, int count) { return lane_index() < count ? x : Vec{}; }

// Stores the first `count` lanes. The rest of the vector at `to` must be addressable, and keeps its values.
inline void store_first(float* to, Vec x, int count) {
#if defined(DDMA_AVX512)
  _mm512_mask_storeu_ps(to, count < kLanes ? (1 << count) - 1 : 0xFFFF, x);
#else
  store(to, lane_index() < count ? x : load(to));
#endif
}

// The lanes I... of a followed by b.
template <int... I>
[[gnu::always_inline]] inline Vec shuffle(Vec a, Vec b) {
#if __has_builtin(__builtin_shufflevector)
  return __builtin_shufflevector(a, b, I...);
#else  // g++ 11
  return __builtin_shuffle(a, b, Ints{I...});
#endif
}

// Transposes a square by swapping its off-diagonal quarters, then those of each quarter, and so on.
template <int Half = kLanes / 2, int... I>
[[gnu::always_inline]] inline void transpose(Vec (&rows)[kLanes], std::integer_sequence<int, I...> lanes) {
#pragma GCC unroll 16
  for (int r = 0; r < kLanes; ++r) {
    if ((r & Half) != 0) continue;
    const Vec upper = rows[r], lower = rows[r + Half];
    rows[r] = shuffle<(I & Half ? I - Half + kLanes : I)...>(upper, lower);
    rows[r + Half] = shuffle<(I & Half ? I + kLanes : I + Half)...>(upper, lower);
  }
  if constexpr (Half > 1) transpose<Half / 2>(rows, lanes);
}

// The sum of all lanes, by folding the upper half onto the lower until one is left.
template <int Half = kLanes / 2>
float fold(Vec x) {
  x += [&]<int... I>(std::integer_sequence<int, I...>) { return shuffle<(I ^ Half)...>(x, x); }
  (LaneIndices{});
  if constexpr (Half == 1) {
    return x[0];
  } else {
    return fold<Half / 2>(x);
  }
}

// The dot product of two zero-padded rows. Every target forms the same 16 partial sums and folds them in
// the same order.
inline float dot(const float* a, const float* b, int count) {
  constexpr int kParts = kMaxLanes / kLanes;
  Vec part[kParts] = {};
  for (int base = 0; base < count; base += kMaxLanes) {
#pragma GCC unroll 4
    for (int p = 0; p < kParts; ++p) {
      const int i = base + p * kLanes;
      if (i < count) part[p] = fma(load(a + i), load(b + i), part[p]);
    }
  }
#pragma GCC unroll 2
  for (int half = kParts / 2; half > 0; half /= 2) {
#pragma GCC unroll 2
    for (int p = 0; p < half; ++p) part[p] += part[p + half];
  }
  return fold(part[0]);
}

}  // namespace ddma::simd
