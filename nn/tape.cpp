#include "nn/tape.h"

#include <algorithm>

namespace ddma {

Var Tape::zeros(int rows, int cols) {
  const Var x = make(rows, cols);
  x.value().clear();
  return x;
}

Var Tape::constant(const float* first, int rows, int cols, std::ptrdiff_t stride) {
  const Var x = zeros(rows, cols);
  for (int r = 0; r < rows; ++r) std::copy_n(first + r * stride, cols, x.value().row_start(r));
  return x;
}

Var Tape::constant(std::span<const float> row) {
  return constant(row.data(), 1, static_cast<int>(row.size()), 0);
}

void Tape::backward(Var loss) {
  add_gradient(loss, [](std::ptrdiff_t) { return simd::first_lanes(simd::splat(1), 1); });
  for (; latest_ != nullptr; latest_ = latest_->previous) {
    if (latest_->output.has_gradient()) latest_->pass_back(*latest_);
  }
}

}  // namespace ddma
