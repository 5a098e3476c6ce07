// Weights, the layers that use them, and the interface of a whole network.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "nn/ops.h"

namespace ddma {

// The named tensors of one network.
class Weights {
 public:
  struct Tensor {
    std::string name;
    Node node;
  };

  // A new tensor with entries uniform in [low, high).
  Var add(const std::string& name, int rows, int cols, float low, float high, Rng& rng);

  std::deque<Tensor>& tensors() { return tensors_; }

  // Overwrites every tensor that has a namesake in `source`. Their shapes must match.
  void copy_from(const Weights& source);

  // w ← w + τ (source − w)
  void move_toward(const Weights& source, float tau);

  void state(Archive& archive);

 private:
  Arena memory_{std::size_t{1} << 17};
  std::deque<Tensor> tensors_;  // a deque, because layers point into it
};

// Saves, loads or hashes a matrix without its padding, which depends on the machine.
void matrix_state(Archive& archive, const Matrix& matrix);

struct LayerStyle {
  bool bias = true;
  bool noisy = false;  // factorised Gaussian noise on the weights (Fortunato et al.)
  bool zero = false;   // start at zero rather than uniform in ±1/√inputs
};

// x w + b, as the tensors <name>.w and <name>.b
class Linear {
 public:
  Linear(Weights& weights, const std::string& name, int inputs, int outputs, Rng& rng, LayerStyle style = {});

  Var operator()(const Vars& inputs, Activation activation = Activation::kNone) const;

 private:
  Var w_;
  std::optional<Var> b_, sigma_w_, sigma_b_;
};

// Linear layers <name>0, <name>1, ... with a ReLU between each two. `sizes` starts with the input's.
class Stack {
 public:
  // `style.zero` applies to the last layer only.
  Stack(Weights& weights, const std::string& name, const std::vector<int>& sizes, Rng& rng,
        LayerStyle style = {});

  Var operator()(const Vars& inputs) const;

 private:
  std::vector<Linear> layers_;
};

// A function of a list of inputs, each [batch × its width]. The agent's own input comes first.
class Network {
 public:
  virtual ~Network() = default;
  virtual Var operator()(const Vars& inputs) const = 0;

  Weights weights;
};

}  // namespace ddma
