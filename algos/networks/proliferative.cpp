// DDMA's network (Fig. 3 and 4): out(relu(main(own input) + side(the others' inputs))).
//
// With no others it is the single-agent network, whose tensors have the same names. The side branch starts
// with a zero output, so a team that copies those tensors acts exactly as the single agent does.
#include "algos/networks/networks.h"

namespace ddma {
namespace {

class Proliferative : public Network {
 public:
  Proliferative(const NetworkShape& shape, Rng& rng)
      : main_(weights, "main", shape.hidden_sizes(0, 1), rng),
        out_(weights, "out", shape.width, shape.outputs, rng) {
    const std::vector<int> sizes = shape.hidden_sizes(1, shape.inputs.size());
    if (sizes[0] > 0) side_.emplace(weights, "side", sizes, rng, LayerStyle{.zero = true});
  }

  Var operator()(const Vars& inputs) const override {
    Var hidden = main_({inputs[0]});
    if (side_) hidden = hidden + (*side_)(inputs.without(0));
    return out_({relu(hidden)});
  }

 private:
  Stack main_;
  Linear out_;
  std::optional<Stack> side_;
};

}  // namespace

NetworkPtr make_proliferative(const NetworkShape& shape, Rng& rng) {
  return std::make_unique<Proliferative>(shape, rng);
}

}  // namespace ddma
