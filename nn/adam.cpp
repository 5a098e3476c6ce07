#include "nn/adam.h"

#include <cmath>

#include "core/archive.h"
#include "core/errors.h"
#include "core/stopping.h"

namespace ddma {
namespace {

using simd::splat;
using simd::Vec;

constexpr double kBeta1 = 0.9, kBeta2 = 0.999;
constexpr float kEpsilon = 1e-8F;

// β x + (1 − β) target. A dead unit's moments decay for ever; they are zeroed long before they become slow
// denormal numbers, at a size that cannot move a weight.
Vec decay_toward(Vec x, Vec target, double beta) {
  const Vec next = simd::fma(splat(static_cast<float>(beta)), x, static_cast<float>(1 - beta) * target);
  return simd::abs(next) < 1e-30F ? Vec{} : next;
}

}  // namespace

Adam::Adam(const std::vector<Weights*>& groups, float rate) : rate_(rate) {
  for (Weights* group : groups) {
    for (Weights::Tensor& tensor : group->tensors()) {
      const Matrix& w = tensor.node.value;
      slots_.push_back({&tensor.node, memory_.zeros(w.rows, w.cols), memory_.zeros(w.rows, w.cols)});
    }
  }
}

// w ← w − rate m̂ / (√v̂ + ε), where m̂ = m / (1 − β₁ᵗ) and v̂ = v / (1 − β₂ᵗ)
float Adam::descend(Tape& tape, Var loss) {
  tape.backward(loss);
  beta1_power_ = beta1_power_ < 1e-20 ? 0 : beta1_power_ * kBeta1;
  beta2_power_ = beta2_power_ < 1e-20 ? 0 : beta2_power_ * kBeta2;
  const auto step = static_cast<float>(rate_ / (1 - beta1_power_));
  const Vec root_correction = splat(static_cast<float>(1 / std::sqrt(1 - beta2_power_)));

  Vec zero_if_finite = splat(loss(0, 0)) * 0;
  for (const Slot& slot : slots_) {
    const Var weight(slot.weight);
    if (!tape.claim_gradient(weight)) weight.gradient().clear();
    const Matrix w = weight.value(), gradient = weight.gradient(), means = slot.m, squares = slot.v;
    for (std::ptrdiff_t i = 0, end = w.size(); i < end; i += simd::kLanes) {
      const Vec g = gradient.at(i);
      const Vec m = decay_toward(means.at(i), g, kBeta1);
      const Vec v = decay_toward(squares.at(i), g * g, kBeta2);
      const Vec next = w.at(i) - step * m / simd::fma(simd::sqrt(v), root_correction, splat(kEpsilon));
      simd::store(means.data + i, m);
      simd::store(squares.data + i, v);
      simd::store(w.data + i, next);
      zero_if_finite += (next + v) * 0;
    }
    *slot.weight = {w};
  }
  if (simd::nonzero_lanes(zero_if_finite) != 0) throw Diverged("a loss or a weight is not finite");
  abandon_if_overdue();
  return loss(0, 0);
}

void Adam::state(Archive& archive) {
  archive(beta1_power_, beta2_power_);
  for (const Slot& slot : slots_) {
    matrix_state(archive, slot.m);
    matrix_state(archive, slot.v);
  }
}

}  // namespace ddma
