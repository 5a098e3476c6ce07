// The op that does nearly all the arithmetic: matrix product, bias and ReLU in one.
#include <algorithm>

#include "nn/matmul.h"
#include "nn/ops.h"
#include "nn/transpose.h"

namespace ddma {
namespace {

// Inputs this wide are multiplied where they lie. Narrower ones are quicker joined.
bool is_wide(Var x) { return x.cols() >= 64; }

Matrix transposed(Tape& tape, const Matrix& a) {
  const Matrix out = tape.arena().matrix(a.cols, a.rows);
  transpose(a, out);
  return out;
}

// out = aᵀ b. A narrow one is found as (bᵀ a)ᵀ, which fills the vectors.
void transposed_product(Tape& tape, const Matrix& a, const Matrix& b, const Matrix& out, bool accumulate) {
  if (!is_narrow(out)) return matmul_transposed(a, b, out, {.accumulate = accumulate});
  const Tape::Scope scratch(tape);
  const Matrix flipped = accumulate ? transposed(tape, out) : tape.arena().matrix(out.cols, out.rows);
  matmul_transposed(b, a, flipped, {.accumulate = accumulate});
  transpose(flipped, out);
}

// Zeroes dL/dy where the ReLU was off. In place: nothing reads y's gradient afterwards.
void mask_by_relu(const Matrix dy, const Matrix y) {
  dy.fill([=](std::ptrdiff_t i) { return y.at(i) > 0 ? dy.at(i) : simd::Vec{}; });
}

// dL/db = [1 ... 1] dL/dy
void pass_to_bias(Tape& tape, Var b, const Matrix& dy) {
  const Matrix ones = tape.arena().matrix(1, dy.rows);
  const Matrix sums = tape.arena().matrix(1, dy.cols);
  ones.fill_rows([=](int, int c) { return simd::first_lanes(simd::splat(1), ones.cols - c); });
  matmul(ones, dy, sums);
  tape.add_gradient(b, [=](std::ptrdiff_t i) { return sums.at(i); });
}

// dL/dw = xᵀ dL/dy, each x with its own rows of w
void pass_to_weights(Tape& tape, Var w, const Vars& parts, const Matrix& dy) {
  const bool accumulate = tape.claim_gradient(w);
  for (int first = 0; const Var& x : parts) {
    transposed_product(tape, x.value(), dy, w.gradient().slice(first, x.cols()), accumulate);
    first += x.cols();
  }
  tape.dense_work += static_cast<double>(dy.rows) * w.rows() * dy.cols;
}

// dL/dx = dL/dy wᵀ, with the rows of w that x meets
void pass_to_input(Tape& tape, Var x, const Matrix& w, const Matrix& dy) {
  const bool accumulate = tape.claim_gradient(x);
  const Tape::Scope scratch(tape);
  matmul(dy, transposed(tape, w), x.gradient(), {.accumulate = accumulate});
  tape.dense_work += static_cast<double>(x.rows()) * x.cols() * dy.cols;
}

}  // namespace

Var dense(const Vars& inputs, Var w, std::optional<Var> b, Activation activation) {
  Tape& tape = inputs[0].tape();
  if (joined_width(inputs) != w.rows()) throw std::logic_error("dense: the inputs do not fit the weights");
  const Vars parts = std::all_of(inputs.begin(), inputs.end(), is_wide) ? inputs : Vars{concat(inputs)};
  const bool wants_bias = b && b->wants_gradient();
  const bool relu = activation == Activation::kRelu;
  const Var y =
      tape.make(parts[0].rows(), w.cols(), w.wants_gradient() || wants_bias || any_wants_gradient(inputs));

  // y = b + Σ x w, each x with its own rows of w
  for (int first = 0; const Var& x : parts) {
    const Fused fused = {.bias = b ? b->value().data : nullptr,
                         .accumulate = first > 0,
                         .relu = relu && first + x.cols() == w.rows()};
    matmul(x.value(), w.value().slice(first, x.cols()), y.value(), fused);
    first += x.cols();
  }
  tape.dense_work += static_cast<double>(y.rows()) * w.rows() * y.cols();

  return tape.record(y, [=, &tape](const Matrix dy) {
    if (relu) mask_by_relu(dy, y.value());
    if (wants_bias) pass_to_bias(tape, *b, dy);
    if (w.wants_gradient()) pass_to_weights(tape, w, parts, dy);
    for (int first = 0; const Var& x : inputs) {
      if (x.wants_gradient()) pass_to_input(tape, x, w.value().slice(first, x.cols()), dy);
      first += x.cols();
    }
  });
}

}  // namespace ddma
