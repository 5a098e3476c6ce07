// DDMA's interaction detector (Eq. 4): from an agent's observation alone, it tells whether the other agents
// matter there.
#pragma once

#include <array>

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
  // What a fit learns from.
  struct Lesson {
    bool has_both_classes() const { return !classes[0].empty() && !classes[1].empty(); }

    float threshold;
    Var observations;                       // each just once
    std::array<std::span<int>, 2> classes;  // for each member, its row of those
    Rng draws;
  };

  Detector(const DetectorSettings& settings, int inputs, Rng& rng);

  // [batch × 1]: p, the probability of class 1
  Var operator()(const Vars& o) const { return columns(softmax((*network_)(o)), 1, 1); }

  // Labels each row of `observations` by its discrepancy. It takes the fit's draws from `rng`, so that
  // several fits can run at once.
  Lesson label(Var observations, std::span<const float> discrepancy, Rng& rng) const;

  // Returns the accuracy on the last batch, or nothing if a class is empty and there is nothing to learn.
  std::optional<float> fit(Lesson lesson);

  Weights& weights() { return network_->weights; }
  void state(Archive& archive);

 private:
  DetectorSettings settings_;
  NetworkPtr network_;
  Adam adam_;
};

}  // namespace ddma
