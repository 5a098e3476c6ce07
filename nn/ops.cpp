// Each op is its formula, with the derivative directly below.
#include "nn/ops.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/math.h"

namespace ddma {
namespace {

using simd::kLanes;
using simd::load;
using simd::splat;
using simd::Vec;
using Offset = std::ptrdiff_t;

void require_shape(Var x, int rows, int cols) {
  if (x.rows() != rows || x.cols() != cols) throw std::logic_error("the shapes of two operands differ");
}

// y = formula(x), and dL/dx = derivative(dL/dy, x, y)
template <class Formula, class Derivative>
Var unary(Var x, Formula formula, Derivative derivative) {
  const Var y = x.tape().make(x.rows(), x.cols(), x.wants_gradient());
  const Matrix in = x.value(), out = y.value();
  out.fill([=](Offset i) { return formula(in.at(i)); });
  out.clear_padding();
  return x.tape().record(y, [=](const Matrix dy) {
    x.tape().add_gradient(x, [=](Offset i) { return derivative(dy.at(i), in.at(i), out.at(i)); });
  });
}

// y = formula(a, b), dL/da = to_a(dL/dy, b), and dL/db = to_b(dL/dy, a)
template <class Formula, class ToA, class ToB>
Var binary(Var a, Var b, Formula formula, ToA to_a, ToB to_b) {
  require_shape(b, a.rows(), a.cols());
  const Var y = a.tape().make(a.rows(), a.cols(), a.wants_gradient() || b.wants_gradient());
  const Matrix left = a.value(), right = b.value();
  y.value().fill([=](Offset i) { return formula(left.at(i), right.at(i)); });
  return a.tape().record(y, [=](const Matrix dy) {
    a.tape().add_gradient(a, [=](Offset i) { return to_a(dy.at(i), right.at(i)); });
    a.tape().add_gradient(b, [=](Offset i) { return to_b(dy.at(i), left.at(i)); });
  });
}

// For `fill_rows`: an [n × 1] matrix of value(row).
template <class Value>
auto first_lane(Value value) {
  return [=](int r, int) { return simd::first_lanes(splat(value(r)), 1); };
}

float sum_of(std::span<const float> row) { return std::accumulate(row.begin(), row.end(), 0.0F); }

// Each row less its largest entry, which keeps the exponentials in a softmax from overflowing.
void subtract_row_max(const Matrix x, const Matrix out) {
  for (int r = 0; r < x.rows; ++r) {
    float largest = x(r, 0);
    for (const float entry : x.row(r)) largest = std::max(largest, entry);
    for (int c = 0; c < x.cols; c += kLanes) simd::store(&out(r, c), load(&x(r, c)) - largest);
  }
}

template <class Index>
Var one_hot_rows(Var like, Index index) {
  const Var y = like.tape().zeros(like.rows(), like.cols());
  for (int r = 0; r < y.rows(); ++r) y.value()(r, index(like.row(r))) = 1;
  return y;
}

// Columns first, first + 1, ... of `from`, as the vectors of a matrix `count` wide.
auto column_window(const Matrix from, int first, int count) {
  return [=](int r, int c) { return simd::first_lanes(load(&from(r, first + c)), count - c); };
}

// Copies `from` into `to` from column `first` on.
void paste_columns(const Matrix from, const Matrix to, int first) {
  for (int c = 0; c < from.cols; c += kLanes) {
    for (int r = 0; r < from.rows; ++r) {
      simd::store_first(&to(r, first + c), load(&from(r, c)), from.cols - c);
    }
  }
}

// Without padding on either side, the same memory serves.
Matrix reshaped(const Matrix from, int cols, Arena& arena) {
  const int entries = from.rows * from.cols;
  if (entries % cols != 0) throw std::logic_error("reshape: the entries do not fill whole rows");
  if (from.cols % kLanes == 0 && cols % kLanes == 0) return {from.data, entries / cols, cols};
  const Matrix to = arena.zeros(entries / cols, cols);
  const int run = std::gcd(cols, from.cols);
  for (int i = 0; i < entries; i += run) {
    std::copy_n(&from(i / from.cols, i % from.cols), run, &to(i / cols, i % cols));
  }
  return to;
}

}  // namespace

Var perturb(Var mu, Var sigma, Var u, Var v) {
  Tape& tape = u.tape();
  const Var y = tape.make(mu.rows(), mu.cols(), mu.wants_gradient() || sigma.wants_gradient());
  const Matrix centre = mu.value(), spread = sigma.value();
  const auto outer = [u = u.value(), v = v.value()](int r, int c) { return u.data[r] * v.at(c); };
  y.value().fill_rows(
      [=](int r, int c) { return simd::fma(load(&spread(r, c)), outer(r, c), load(&centre(r, c))); });
  return tape.record(y, [=, &tape](const Matrix dy) {
    tape.add_gradient(mu, [=](Offset i) { return dy.at(i); });
    tape.add_gradient_rows(sigma, [=](int r, int c) { return load(&dy(r, c)) * outer(r, c); });
  });
}

Var detached(Var x) { return x.tape().view(x.value()); }

Var operator+(Var a, Var b) {
  const auto unchanged = [](Vec dy, Vec) { return dy; };
  return binary(a, b, std::plus<Vec>(), unchanged, unchanged);
}

Var operator-(Var a, Var b) {
  return binary(
      a, b, std::minus<Vec>(), [](Vec dy, Vec) { return dy; }, [](Vec dy, Vec) { return -dy; });
}

Var operator*(Var a, Var b) {
  const auto product = [](Vec x, Vec y) { return x * y; };
  return binary(a, b, product, product, product);
}

Var operator*(float scale, Var x) {
  return unary(
      x, [=](Vec x) { return scale * x; }, [=](Vec dy, Vec, Vec) { return scale * dy; });
}

Var operator+(Var x, float shift) {
  return unary(
      x, [=](Vec x) { return x + shift; }, [](Vec dy, Vec, Vec) { return dy; });
}

Var sum(const Vars& terms) { return std::accumulate(terms.begin() + 1, terms.end(), terms[0]); }

Var relu(Var x) {
  return unary(
      x, [](Vec x) { return simd::at_least(x, 0); }, [](Vec dy, Vec x, Vec) { return x > 0 ? dy : Vec{}; });
}

Var elu(Var x) {
  return unary(
      x, [](Vec x) { return x > 0 ? x : math::expm1(x); },
      [](Vec dy, Vec x, Vec y) { return x > 0 ? dy : dy * (y + 1); });
}

Var abs(Var x) {
  const auto derivative = [](Vec dy, Vec x, Vec) { return x == 0 ? Vec{} : (x > 0 ? dy : -dy); };
  return unary(
      x, [](Vec x) { return simd::abs(x); }, derivative);
}

Var tanh(Var x) {
  return unary(
      x, [](Vec x) { return math::tanh(x); }, [](Vec dy, Vec, Vec y) { return dy * (1 - y * y); });
}

Var exp(Var x) {
  return unary(
      x, [](Vec x) { return math::exp(x); }, [](Vec dy, Vec, Vec y) { return dy * y; });
}

// A probability that has underflowed counts as 1e-20 and passes no gradient.
Var log(Var x) {
  static constexpr float kFloor = 1e-20F;
  const auto floored = [](Vec x) { return x < kFloor ? splat(kFloor) : x; };
  return unary(
      x, [=](Vec x) { return x == x ? math::log(floored(x)) : x; },  // NOLINT: only NaN differs from itself
      [](Vec dy, Vec x, Vec) { return x < kFloor ? Vec{} : dy / x; });
}

Var min(Var a, Var b) {
  require_shape(b, a.rows(), a.cols());
  const Var y = a.tape().make(a.rows(), a.cols(), a.wants_gradient() || b.wants_gradient());
  const Matrix left = a.value(), right = b.value();
  y.value().fill([=](Offset i) { return right.at(i) < left.at(i) ? right.at(i) : left.at(i); });
  return a.tape().record(y, [=](const Matrix dy) {
    a.tape().add_gradient(a, [=](Offset i) { return right.at(i) < left.at(i) ? Vec{} : dy.at(i); });
    a.tape().add_gradient(b, [=](Offset i) { return right.at(i) < left.at(i) ? dy.at(i) : Vec{}; });
  });
}

Var clip(Var x, float low, float high) {
  return unary(
      x, [=](Vec x) { return x < low ? splat(low) : (x > high ? splat(high) : x); },
      [](Vec dy, Vec x, Vec y) { return x == y ? dy : Vec{}; });
}

// y = eˣ / Σ eˣ, and dL/dx = y ⊙ (dL/dy − y · dL/dy)
Var softmax(Var x) {
  const Var y = x.tape().make(x.rows(), x.cols(), x.wants_gradient());
  const Matrix p = y.value();
  subtract_row_max(x.value(), p);
  p.fill_rows([=](int r, int c) { return simd::first_lanes(math::exp(load(&p(r, c))), p.cols - c); });
  for (int r = 0; r < p.rows; ++r) {
    const float total = sum_of(p.row(r));
    p.slice(r, 1).fill([=](Offset c) { return load(p.row_start(r) + c) / total; });
  }
  return x.tape().record(y, [=](const Matrix dy) {
    x.tape().add_gradient_rows(x, [=](int r, int c) {
      return load(&p(r, c)) * (load(&dy(r, c)) - simd::dot(p.row_start(r), dy.row_start(r), p.cols));
    });
  });
}

// y = x − ln Σ eˣ, and dL/dx = dL/dy − softmax(x) Σ dL/dy
Var log_softmax(Var x) {
  const Var y = x.tape().make(x.rows(), x.cols(), x.wants_gradient());
  const Matrix out = y.value(), e = x.tape().arena().matrix(x.rows(), x.cols());
  const Matrix total = x.tape().arena().zeros(1, x.rows()), log_total = x.tape().arena().matrix(1, x.rows());
  subtract_row_max(x.value(), out);
  e.fill_rows([=](int r, int c) { return simd::first_lanes(math::exp(load(&out(r, c))), e.cols - c); });
  for (int r = 0; r < e.rows; ++r) total(0, r) = sum_of(e.row(r));
  log_total.fill([=](Offset i) { return math::log(total.at(i)); });
  out.fill_rows(
      [=](int r, int c) { return simd::first_lanes(load(&out(r, c)) - log_total(0, r), e.cols - c); });
  return x.tape().record(y, [=](const Matrix dy) {
    x.tape().add_gradient_rows(x, [=](int r, int c) {
      return load(&dy(r, c)) - load(&e(r, c)) * (sum_of(dy.row(r)) / total(0, r));
    });
  });
}

// y = a · b, dL/da = dL/dy b, and dL/db = dL/dy a
Var row_dot(Var a, Var b) {
  require_shape(b, a.rows(), a.cols());
  const Var y = a.tape().make(a.rows(), 1, a.wants_gradient() || b.wants_gradient());
  const Matrix left = a.value(), right = b.value();
  y.value().fill_rows(first_lane([=](int r) { return simd::dot(&left(r, 0), &right(r, 0), left.cols); }));
  return a.tape().record(y, [=](const Matrix dy) {
    a.tape().add_gradient_rows(a, [=](int r, int c) { return dy(r, 0) * load(&right(r, c)); });
    a.tape().add_gradient_rows(b, [=](int r, int c) { return dy(r, 0) * load(&left(r, c)); });
  });
}

Var row_sum(Var x) { return row_dot(x, x.tape().zeros(x.rows(), x.cols()) + 1); }

// y = f x, dL/dx = f dL/dy, and dL/df = x · dL/dy
Var scale_rows(Var x, Var factors) {
  require_shape(factors, x.rows(), 1);
  const Var y = x.tape().make(x.rows(), x.cols(), x.wants_gradient() || factors.wants_gradient());
  const Matrix in = x.value(), f = factors.value();
  y.value().fill_rows([=](int r, int c) { return f(r, 0) * load(&in(r, c)); });
  return x.tape().record(y, [=](const Matrix dy) {
    x.tape().add_gradient_rows(x, [=](int r, int c) { return f(r, 0) * load(&dy(r, c)); });
    x.tape().add_gradient_rows(factors,
                               first_lane([=](int r) { return simd::dot(&in(r, 0), &dy(r, 0), in.cols); }));
  });
}

Var greedy(Var x) {
  return one_hot_rows(x, [](std::span<const float> row) {
    return static_cast<int>(std::max_element(row.begin(), row.end()) - row.begin());
  });
}

Var sample(Var probabilities, Rng& rng) {
  return one_hot_rows(probabilities, [&](std::span<const float> row) { return rng.pick(row); });
}

Var concat(const Vars& parts) {
  if (parts.size() == 1) return parts[0];
  Tape& tape = parts[0].tape();
  const Var y = tape.make(parts[0].rows(), joined_width(parts), any_wants_gradient(parts));
  const Matrix out = y.value();
  out.clear_padding();
  int offset = 0;
  for (const Var& part : parts) {
    paste_columns(part.value(), out, offset);
    offset += part.cols();
  }
  return tape.record(y, [=, &tape](const Matrix dy) {
    int first = 0;
    for (const Var& part : parts) {
      tape.add_gradient_rows(part, column_window(dy, first, part.cols()));
      first += part.cols();
    }
  });
}

Var columns(Var x, int first, int count) {
  if (count == x.cols()) return x;
  const Var y = x.tape().make(x.rows(), count, x.wants_gradient());
  y.value().fill_rows(column_window(x.value(), first, count));
  return x.tape().record(y, [=](const Matrix dy) {
    if (!x.tape().claim_gradient(x)) x.gradient().clear();
    const Matrix dx = x.gradient();
    for (int r = 0; r < dy.rows; ++r) {
      for (int c = 0; c < count; ++c) dx(r, first + c) += dy(r, c);
    }
  });
}

Var reshape(Var x, int cols) {
  if (cols == x.cols()) return x;
  Tape& tape = x.tape();
  const Var y = tape.view(reshaped(x.value(), cols, tape.arena()), x.wants_gradient());
  return tape.record(y, [=, &tape](const Matrix dy) {
    const Matrix dx = reshaped(dy, x.cols(), tape.arena());
    tape.add_gradient(x, [=](Offset i) { return dx.at(i); });
  });
}

Var gather_rows(Var x, std::span<const int> rows) {
  const Var y = x.tape().make(static_cast<int>(rows.size()), x.cols(), x.wants_gradient());
  y.value().fill_rows([rows, in = x.value()](int r, int c) { return load(&in(rows[r], c)); });
  return x.tape().record(y, [=](const Matrix dy) {
    if (!x.tape().claim_gradient(x)) x.gradient().clear();
    for (int r = 0; r < dy.rows; ++r) {
      const Matrix row = x.gradient().slice(rows[r], 1);
      row.fill([=](Offset c) { return row.at(c) + load(dy.row_start(r) + c); });
    }
  });
}

Var repeat_row(Tape& tape, Var row, int count) {
  require_shape(row, 1, row.cols());
  const Var y = tape.make(count, row.cols(), row.wants_gradient());
  y.value().fill_rows([in = row.value()](int, int c) { return in.at(c); });
  return tape.record(y, [=, &tape](const Matrix dy) {
    tape.add_gradient(row, [=](Offset c) {
      Vec total = {};
      for (int r = 0; r < dy.rows; ++r) total += load(dy.row_start(r) + c);
      return total;
    });
  });
}

Var mean(Var x) {
  const Var y = x.tape().make(1, 1, x.wants_gradient());
  const float count = static_cast<float>(x.rows()) * static_cast<float>(x.cols());
  float total = 0;
  for (int r = 0; r < x.rows(); ++r) total += sum_of(x.row(r));
  y.value().fill_rows(first_lane([=](int) { return total / count; }));
  return x.tape().record(y, [=, cols = x.cols()](const Matrix dy) {
    const Vec share = splat(dy(0, 0) / count);
    x.tape().add_gradient_rows(x, [=](int, int c) { return simd::first_lanes(share, cols - c); });
  });
}

}  // namespace ddma
