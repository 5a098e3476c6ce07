// Reverse-mode differentiation on whole matrices.
//
// An op computes its value at once and, if an input wants a gradient, records how to pass one back. Only the
// weights being minimised want one, so target networks and other agents' networks are constants by
// themselves.
#pragma once

#include <new>
#include <span>
#include <type_traits>

#include "core/rng.h"
#include "core/short_list.h"
#include "nn/matrix.h"

namespace ddma {

class Tape;

struct Node {
  Matrix value;
  Tape* tape = nullptr;  // null for a weight, which outlives any tape
  bool wants_gradient = false;
  float* gradient = nullptr;  // null until something passes one back
};

// A handle on a matrix that takes part in a computation.
class Var {
 public:
  Var() = default;
  explicit Var(Node* node) : node_(node) {}

  Node& node() const { return *node_; }
  Tape& tape() const;
  Matrix value() const { return node_->value; }
  Matrix gradient() const { return {node_->gradient, rows(), cols()}; }
  bool wants_gradient() const { return node_->wants_gradient; }
  bool has_gradient() const { return node_->gradient != nullptr; }
  int rows() const { return node_->value.rows; }
  int cols() const { return node_->value.cols; }
  float operator()(int row, int col) const { return node_->value(row, col); }
  std::span<const float> row(int r) const { return node_->value.row(r); }

 private:
  Node* node_;
};

inline constexpr int kMaxVars = 128;
using Vars = ShortList<Var, kMaxVars>;

inline bool any_wants_gradient(const Vars& list) {
  return std::any_of(list.begin(), list.end(), [](Var x) { return x.wants_gradient(); });
}

// The columns of matrices put side by side.
inline int joined_width(const Vars& parts) {
  int width = 0;
  for (const Var& part : parts) {
    if (part.rows() != parts[0].rows()) throw std::logic_error("the shapes of two operands differ");
    width += part.cols();
  }
  return width;
}

class Tape {
  struct Record {
    Record* previous;
    Var output;
    void (*pass_back)(const Record&);
  };

 public:
  // Everything made on the tape while a Scope lives is released when it ends.
  class Scope {
   public:
    explicit Scope(Tape& tape) : tape_(tape), mark_(tape.arena_.mark()), latest_(tape.latest_) {}
    ~Scope() {
      tape_.arena_.rewind(mark_);
      tape_.latest_ = latest_;
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    Tape& tape_;
    Arena::Mark mark_;
    Record* latest_;
  };

  // While it lives, this thread's ops use an emptied tape of their own in place of any other. So threads can
  // share inputs that want no gradient.
  class StandIn {
   public:
    explicit StandIn(Tape& tape) {
      tape.arena_.rewind({});
      stand_in_ = &tape;
    }
    ~StandIn() { stand_in_ = nullptr; }
    StandIn(const StandIn&) = delete;
    StandIn& operator=(const StandIn&) = delete;
  };

  // This tape, or its stand-in.
  Tape& here() { return stand_in_ != nullptr ? *stand_in_ : *this; }

  // Noisy layers and gates draw from `noise`. Without it they are noise-free, as in evaluation.
  explicit Tape(Rng* noise = nullptr) : noise_(noise) {}

  Rng* noise() const { return noise_; }
  Arena& arena() { return arena_; }

  // A handle on a matrix that is already in memory.
  Var view(const Matrix& value, bool wants_gradient = false) {
    return Var(new (arena_.allocate<Node>(1)) Node{value, this, wants_gradient});
  }

  // A matrix for the caller to fill, padding included.
  Var make(int rows, int cols, bool wants_gradient = false) {
    return view(arena_.matrix(rows, cols), wants_gradient);
  }

  Var zeros(int rows, int cols);

  // Copies rows of `cols` numbers that begin `stride` apart.
  Var constant(const float* first, int rows, int cols, std::ptrdiff_t stride);
  Var constant(std::span<const float> row);

  // Arranges for pass_back(dL/d output) to be called during `backward`. Returns `output`.
  template <class PassBack>
  Var record(Var output, PassBack pass_back) {
    static_assert(std::is_trivially_destructible_v<PassBack>, "the arena runs no destructors");
    struct Closure : Record {
      PassBack body;
    };
    if (!output.wants_gradient()) return output;
    const auto call = [](const Record& self) {
      static_cast<const Closure&>(self).body(self.output.gradient());
    };
    latest_ = new (arena_.allocate<Closure>(1)) Closure{{latest_, output, call}, pass_back};
    return output;
  }

  // Gives x room for a gradient. Returns whether it had one already, which must then be added to.
  bool claim_gradient(Var x) {
    if (x.has_gradient()) return true;
    x.node().gradient = arena_.matrix(x.rows(), x.cols()).data;
    return false;
  }

  // dL/dx += term(offset), if x wants a gradient. The first term overwrites, so nothing is ever zeroed.
  template <class Term>
  void add_gradient(Var x, Term term) {
    if (!x.wants_gradient()) return;
    const bool adds = claim_gradient(x);
    const Matrix dx = x.gradient();
    if (adds) {
      dx.fill([=](std::ptrdiff_t i) { return dx.at(i) + term(i); });
    } else {
      dx.fill(term);
    }
  }

  // The same, with term(row, first column).
  template <class Term>
  void add_gradient_rows(Var x, Term term) {
    if (!x.wants_gradient()) return;
    const bool adds = claim_gradient(x);
    const Matrix dx = x.gradient();
    dx.fill_rows([=](int r, int c) { return adds ? simd::load(&dx(r, c)) + term(r, c) : term(r, c); });
  }

  // Finds the gradient of a [1 × 1] loss for everything that wants one.
  void backward(Var loss);

  // Multiply-adds asked of dense layers so far, zeros included.
  double dense_work = 0;

 private:
  static inline constinit thread_local Tape* stand_in_ = nullptr;

  Rng* noise_;
  Arena arena_{std::size_t{8} << 20};
  Record* latest_ = nullptr;
};

inline Tape& Var::tape() const { return node_->tape->here(); }

}  // namespace ddma
