// The differentiable operations. Shapes must match exactly: nothing is broadcast.
#pragma once

#include <optional>

#include "nn/tape.h"

namespace ddma {

enum class Activation : std::uint8_t { kNone, kRelu };

// activation([x₁ x₂ ...] w + b)
Var dense(const Vars& inputs, Var w, std::optional<Var> b, Activation activation);

// μ + σ ⊙ (uᵀ v), for constant rows u and v
Var perturb(Var mu, Var sigma, Var u, Var v);

// x's value, with no gradient through it
Var detached(Var x);

// Entry by entry.
Var operator+(Var a, Var b);
Var operator-(Var a, Var b);
Var operator*(Var a, Var b);
Var operator*(float scale, Var x);
Var operator+(Var x, float shift);
inline Var operator-(Var x) { return -1.0F * x; }
Var sum(const Vars& terms);
Var relu(Var x);
Var elu(Var x);
Var abs(Var x);
Var tanh(Var x);
Var exp(Var x);
Var log(Var x);
Var min(Var a, Var b);  // in a tie, a gets the gradient
Var clip(Var x, float low, float high);

// Row by row.
Var softmax(Var x);
Var log_softmax(Var x);
Var row_dot(Var a, Var b);                // [n × 1]
Var row_sum(Var x);                       // [n × 1]
Var scale_rows(Var x, Var factors);       // factors is [n × 1]
Var greedy(Var x);                        // constant: one-hot at each row's largest entry, the first in a tie
Var sample(Var probabilities, Rng& rng);  // constant: one-hot at an index drawn from each row

// Rearranging.
Var concat(const Vars& parts);  // side by side
Var columns(Var x, int first, int count);
Var reshape(Var x, int cols);                       // the same entries in the same order, `cols` to a row
Var gather_rows(Var x, std::span<const int> rows);  // `rows` must outlive the backward pass
Var repeat_row(Tape& tape, Var row, int count);     // the row may be a weight, which has no tape

// To [1 × 1].
Var mean(Var x);
inline Var mean_square(Var x) { return mean(x * x); }

}  // namespace ddma
