// The op that does nearly all the arithmetic: matrix product, bias and ReLU in one.
#include <algorithm>
#include <functional>

#include "nn/matmul.h"
#include "nn/ops.h"

namespace ddma {
namespace {

using simd::Vec;

// Zeroes dL/dy where the ReLU was off. In place: nothing reads y's gradient afterwards.
void mask_by_relu(const Matrix dy, const Matrix y) {
  dy.fill([=](std::ptrdiff_t i) { return y.at(i) > 0 ? dy.at(i) : Vec{}; });
}

// dL/db = the sum of the rows of dL/dy
void pass_to_bias(Tape& tape, Var b, const Matrix dy) {
  tape.add_gradient(b, [=](std::ptrdiff_t c) {
    Vec sum = {};
    for (int r = 0; r < dy.rows; ++r) sum += simd::load(dy.row_start(r) + c);
    return sum;
  });
}

// dL/dw = xᵀ dL/dy
void pass_to_weights(Tape& tape, Var w, const Matrix& x, const Matrix& dy) {
  const bool accumulate = tape.claim_gradient(w);
  matmul_transposed(x, dy, w.gradient(), {.accumulate = accumulate});
  tape.dense_work += static_cast<double>(x.rows) * x.cols * dy.cols;
}

// dL/dx = dL/dy wᵀ, with the rows of w that x meets
void pass_to_input(Tape& tape, Var x, const Matrix& w, const Matrix& dy) {
  const bool accumulate = tape.claim_gradient(x);
  const Tape::Scope scratch(tape);
  const Matrix w_transposed = tape.arena().matrix(w.cols, w.rows);
  transpose(w, w_transposed);
  matmul(dy, w_transposed, x.gradient(), {.accumulate = accumulate});
  tape.dense_work += static_cast<double>(x.rows()) * x.cols() * dy.cols;
}

}  // namespace

Var dense(const Vars& inputs, Var w, std::optional<Var> b, Activation activation) {
  Tape& tape = inputs[0].tape();
  const Matrix x = concat(inputs).value();
  if (x.cols != w.rows()) throw std::logic_error("dense: the inputs do not fit the weights");
  const bool wants = w.wants_gradient() || (b && b->wants_gradient()) ||
                     std::any_of(inputs.begin(), inputs.end(), std::mem_fn(&Var::wants_gradient));
  const bool relu = activation == Activation::kRelu;
  const Var y = tape.make(x.rows, w.cols(), wants);
  matmul(x, w.value(), y.value(), {.bias = b ? b->value().data : nullptr, .relu = relu});
  tape.dense_work += static_cast<double>(x.rows) * x.cols * y.cols();

  return tape.record(y, [=, &tape](const Matrix dy) {
    if (relu) mask_by_relu(dy, y.value());
    if (b) pass_to_bias(tape, *b, dy);
    if (w.wants_gradient()) pass_to_weights(tape, w, x, dy);
    int first = 0;
    for (const Var& input : inputs) {
      if (input.wants_gradient()) pass_to_input(tape, input, w.value().slice(first, input.cols()), dy);
      first += input.cols();
    }
  });
}

}  // namespace ddma
