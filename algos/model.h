#pragma once

#include "algos/networks/networks.h"
#include "core/archive.h"
#include "nn/adam.h"

namespace ddma {

// A network in training, with its optimiser and the target network that trails it.
class Model {
 public:
  Model(const NetworkChoice& choice, const std::vector<int>& inputs, int outputs, float rate, Rng& rng)
      : online_(choice.build(inputs, outputs, rng)),
        target_(choice.build(inputs, outputs, rng)),
        adam_({&online_->weights}, rate) {
    copy_to_target();
  }

  Var operator()(const Vars& inputs) const { return (*online_)(inputs); }
  Var target(const Vars& inputs) const { return (*target_)(inputs); }
  const Network& network() const { return *online_; }
  Weights& weights() { return online_->weights; }

  template <class Loss>
  float minimize(Tape& tape, Loss loss) {
    return adam_.minimize(tape, loss);
  }

  void copy_to_target() { target_->weights.copy_from(online_->weights); }
  void move_target(float tau) { target_->weights.move_toward(online_->weights, tau); }

  void state(Archive& archive) { archive(online_->weights, target_->weights, adam_); }

 private:
  NetworkPtr online_, target_;
  Adam adam_;
};

}  // namespace ddma
