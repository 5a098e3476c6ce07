// The team's value from {utilities [batch × agents], state}.
#include "algos/networks/networks.h"

namespace ddma {
namespace {

// VDN: Σ q_i
class SumMixer : public Network {
 public:
  Var operator()(const Vars& inputs) const override {
    Vars q;
    for (int i = 0; i < inputs[0].cols(); ++i) q.push_back(columns(inputs[0], i, 1));
    return sum(q);
  }
};

// QMIX: elu(q |W1(s)| + b1(s)) · |w2(s)| + b2(s). No weight on q is negative, so the team's value never
// falls when a utility rises.
class MonotonicMixer : public Network {
 public:
  MonotonicMixer(int agents, int state, int width, Rng& rng)
      : b1_(weights, "b1", state, width, rng),
        w2_(weights, "w2", state, width, rng),
        b2_(weights, "b2_", {state, width, 1}, rng) {
    for (int i = 0; i < agents; ++i) w1_.emplace_back(weights, "w1_" + std::to_string(i), state, width, rng);
  }

  Var operator()(const Vars& inputs) const override {
    const Var q = inputs[0];
    const Vars s = {inputs[1]};
    Var hidden = b1_(s);
    for (int i = 0; i < q.cols(); ++i) {
      const Var w1 = abs(w1_[i](s));
      hidden = hidden + scale_rows(w1, columns(q, i, 1));
    }
    const Var w2 = abs(w2_(s));
    const Var b2 = b2_(s);
    return row_dot(elu(hidden), w2) + b2;
  }

 private:
  std::vector<Linear> w1_;  // one row of W1 each
  Linear b1_, w2_;
  Stack b2_;
};

}  // namespace

NetworkPtr make_sum_mixer(const NetworkShape& /*shape*/, Rng& /*rng*/) {
  return std::make_unique<SumMixer>();
}

NetworkPtr make_monotonic_mixer(const NetworkShape& shape, Rng& rng) {
  return std::make_unique<MonotonicMixer>(shape.inputs[0], shape.inputs[1], shape.width, rng);
}

}  // namespace ddma
