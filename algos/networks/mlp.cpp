// A plain stack on all the inputs side by side, or on just the first.
#include "algos/networks/networks.h"

namespace ddma {
namespace {

std::vector<int> layer_sizes(const NetworkShape& shape) {
  std::vector<int> sizes = shape.hidden_sizes(0, shape.inputs.size());
  sizes.push_back(shape.outputs);
  return sizes;
}

class Mlp : public Network {
 public:
  Mlp(const NetworkShape& shape, Rng& rng, LayerStyle style)
      : layers_(weights, "layer", layer_sizes(shape), rng, style) {}

  Var operator()(const Vars& inputs) const override { return layers_(inputs); }

 private:
  Stack layers_;
};

class FirstInputMlp : public Mlp {
 public:
  FirstInputMlp(const NetworkShape& shape, Rng& rng)
      : Mlp({{shape.inputs[0]}, shape.outputs, shape.width, shape.depth}, rng, {}) {}

  Var operator()(const Vars& inputs) const override { return Mlp::operator()({inputs[0]}); }
};

}  // namespace

NetworkPtr make_mlp(const NetworkShape& shape, Rng& rng) {
  return std::make_unique<Mlp>(shape, rng, LayerStyle{});
}

NetworkPtr make_noisy_mlp(const NetworkShape& shape, Rng& rng) {
  return std::make_unique<Mlp>(shape, rng, LayerStyle{.noisy = true});
}

NetworkPtr make_independent_critic(const NetworkShape& shape, Rng& rng) {
  return std::make_unique<FirstInputMlp>(shape, rng);
}

}  // namespace ddma
