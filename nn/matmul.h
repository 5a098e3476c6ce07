// The matrix products behind a dense layer and its gradients.
//
// Every output is one chain of fused multiply-adds in ascending index order, and vector lanes hold different
// outputs. Neither the vector width nor the tile shape can change a result, and nor can skipping a zero term.
#pragma once

#include "nn/matrix.h"

namespace ddma {

// The work that is fused with a product: what it is added to, and what is done to the sum.
struct Fused {
  const float* bias = nullptr;  // start each row from this one
  bool accumulate = false;      // or from what `out` holds; otherwise from zero
  bool relu = false;
};

// Whether a result is tall, and fills under a third of a vector's lanes, as an output layer's does.
inline constexpr int kNarrow = simd::kLanes / 3;
inline bool is_narrow(const Matrix& out) { return out.cols <= kNarrow && out.rows >= simd::kLanes; }

// out = a b
void matmul(const Matrix& a, const Matrix& b, const Matrix& out, Fused fused = {});

// out = aᵀ b
void matmul_transposed(const Matrix& a, const Matrix& b, const Matrix& out, Fused fused = {});

}  // namespace ddma
