// DDMA's interaction detector (Eq. 4): from an agent's observation alone, it tells whether the other agents
// matter there.
#pragma once

#include "algos/ddma/settings.h"
#include "algos/networks/networks.h"
#include "nn/adam.h"

namespace ddma {

// With linear interpolation between the two nearest values. Reorders them.
float percentile_of(std::span<float> values, float percent);

// −Σ counts ⊙ log softmax(logits) / draws, where counts[row][class] of the draws were that row in that class.
Var cross_entropy(Var logits, Var counts, int draws);

class Detector {
 public:
  struct Fit {
    float threshold;
    std::optional<float> accuracy;  // on the last batch; none if a class was empty and the fit skipped
  };

  Detector(const DetectorSettings& settings, int inputs, Rng& rng);

  // [batch × 1]: p, the probability of class 1
  Var operator()(const Vars& o) const { return columns(softmax((*network_)(o)), 1, 1); }

  // Labels each row of `observations` by its discrepancy, and trains on the labels.
  Fit fit(Var observations, std::span<const float> discrepancy, Rng& rng);

  Weights& weights() { return network_->weights; }
  void state(Archive& archive);

 private:
  DetectorSettings settings_;
  NetworkPtr network_;
  Adam adam_;
};

}  // namespace ddma
