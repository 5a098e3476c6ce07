// Transposing, one square of lanes × lanes numbers at a time.
#pragma once

#include "nn/matrix.h"

namespace ddma {

struct Square {
  simd::Vec rows[simd::kLanes] = {};

  // From the corner a(r, c). Rows past the end of `a` are left as they are.
  [[gnu::always_inline]] void load(const Matrix& a, int r, int c) {
    const float* from = &a(r, c);
#pragma GCC unroll 16
    for (int i = 0; i < simd::kLanes; ++i, from += a.stride()) {
      if (i == a.rows - r) [[unlikely]] {
        break;
      }
      rows[i] = simd::load(from);
    }
  }

  [[gnu::always_inline]] void store(const Matrix& out, int r, int c) const {
    float* to = &out(r, c);
#pragma GCC unroll 16
    for (int i = 0; i < simd::kLanes; ++i, to += out.stride()) {
      if (i == out.rows - r) [[unlikely]] {
        break;
      }
      simd::store(to, rows[i]);
    }
  }

  [[gnu::always_inline]] void transpose() { simd::transpose(rows, simd::LaneIndices{}); }
};

// out = aᵀ
inline void transpose(const Matrix a, const Matrix out) {
  for (int r = 0; r < a.rows; r += simd::kLanes) {
    for (int c = 0; c < a.cols; c += simd::kLanes) {
      Square square;
      square.load(a, r, c);
      square.transpose();
      square.store(out, c, r);
    }
  }
}

}  // namespace ddma
