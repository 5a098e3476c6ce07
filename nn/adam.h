// Adam (Kingma and Ba), with β = (0.9, 0.999) and ε = 1e-8.
#pragma once

#include <vector>

#include "nn/layers.h"

namespace ddma {

class Adam {
 public:
  Adam(const std::vector<Weights*>& groups, float rate);

  // One step down the gradient of loss(), a [1 × 1] result computed on `tape`. Returns the loss before the
  // step. Throws Diverged if it or a weight is no longer finite.
  template <class Loss>
  float minimize(Tape& tape, Loss loss) {
    const Tape::Scope scope(tape);
    for (const Slot& slot : slots_) slot.weight->wants_gradient = true;
    return descend(tape, loss());
  }

  void set_rate(float rate) { rate_ = rate; }
  void state(Archive& archive);

 private:
  struct Slot {
    Node* weight;
    Matrix m, v;  // running means of the gradient and of its square
  };

  float descend(Tape& tape, Var loss);

  Arena memory_{std::size_t{1} << 18};
  std::vector<Slot> slots_;
  float rate_;
  double beta1_power_ = 1, beta2_power_ = 1;  // βᵗ
};

}  // namespace ddma
