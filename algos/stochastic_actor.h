#pragma once

#include "algos/networks/networks.h"
#include "envs/env.h"

namespace ddma {

// π(a | o). A network gives the logits of a softmax, or the mean of a Gaussian whose log σ is a free vector.
class StochasticActor {
 public:
  struct Likelihood {
    Var log_pi, entropy;  // [batch × 1]; a Gaussian's lack their constant terms
  };

  StochasticActor(const NetworkChoice& choice, const std::vector<int>& inputs, const Spaces& spaces, Rng& rng)
      : network_(choice.build(inputs, spaces.actions, rng)) {
    if (!spaces.discrete) log_sigma_ = weights().add("log_sigma", 1, spaces.actions, -0.5F, -0.5F, rng);
  }

  Weights& weights() { return network_->weights; }
  float mean_sigma(Tape& tape) const {
    return log_sigma_ ? mean(exp(repeat_row(tape, *log_sigma_, 1)))(0, 0) : 0;
  }

  Var likeliest(const Vars& o) const { return log_sigma_ ? (*network_)(o) : greedy((*network_)(o)); }

  // a ~ π(· | o), for one observation
  Var draw(const Vars& o, Rng& rng) const {
    const Var out = (*network_)(o);
    if (!log_sigma_) return sample(softmax(out), rng);
    const Var noise = out.tape().zeros(1, out.cols());
    rng.fill_normal(noise.value().row(0));
    return out + exp(repeat_row(out.tape(), *log_sigma_, 1)) * noise;
  }

  Likelihood likelihood(const Vars& o, Var a) const {
    const Var out = (*network_)(o);
    if (!log_sigma_) {
      const Var log_p = log_softmax(out);
      return {row_dot(a, log_p), -row_dot(exp(log_p), log_p)};
    }
    // log π = −½ Σ z² − Σ log σ, with z = (a − μ) / σ
    const Var log_sigma = repeat_row(out.tape(), *log_sigma_, out.rows());
    const Var error = a - out;
    const Var z = error * exp(-log_sigma);
    // A σ above 1 earns no entropy: the task clips its draws, so a bonus would raise it for ever.
    return {-0.5F * row_dot(z, z) - row_sum(log_sigma), row_sum(clip(log_sigma, -1e30F, 0))};
  }

 private:
  NetworkPtr network_;
  std::optional<Var> log_sigma_;
};

}  // namespace ddma
