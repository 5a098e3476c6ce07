// The networks that a method can choose from.
#pragma once

#include <memory>
#include <numeric>
#include <vector>

#include "nn/layers.h"

namespace ddma {

struct NetworkShape {
  std::vector<int> inputs;  // the width of each
  int outputs = 0;
  int width = 0, depth = 0;  // of the hidden layers

  // The layer sizes of a stack on inputs first, ..., last − 1, without its output layer.
  std::vector<int> hidden_sizes(std::size_t first, std::size_t last) const {
    std::vector<int> sizes(depth + 1, width);
    sizes[0] = std::accumulate(inputs.data() + first, inputs.data() + last, 0);
    return sizes;
  }
};

using NetworkPtr = std::unique_ptr<Network>;
using MakeNetwork = NetworkPtr (*)(const NetworkShape& shape, Rng& rng);

// Actors, critics and utilities.
NetworkPtr make_mlp(const NetworkShape& shape, Rng& rng);
NetworkPtr make_noisy_mlp(const NetworkShape& shape, Rng& rng);
NetworkPtr make_proliferative(const NetworkShape& shape, Rng& rng);

// A critic that ignores every pair but the agent's own.
NetworkPtr make_independent_critic(const NetworkShape& shape, Rng& rng);

// Critics on each agent's pair. They have one depth.
NetworkPtr make_maac_critic(const NetworkShape& shape, Rng& rng);
NetworkPtr make_g2anet_critic(const NetworkShape& shape, Rng& rng);

// Mixers on {every agent's utility, the state}.
NetworkPtr make_sum_mixer(const NetworkShape& shape, Rng& rng);
NetworkPtr make_monotonic_mixer(const NetworkShape& shape, Rng& rng);

// A kind of network and its size, before the task gives it inputs and outputs.
struct NetworkChoice {
  MakeNetwork make = nullptr;
  int width = 0, depth = 0;

  NetworkPtr build(std::vector<int> inputs, int outputs, Rng& rng) const {
    return make({std::move(inputs), outputs, width, depth}, rng);
  }

  // Roughly. A network without a depth is taken to have two layers for each input.
  double layers(const std::vector<int>& inputs) const {
    return depth > 0 ? depth : 2 * static_cast<double>(inputs.size()) + 1;
  }
  double weights(const std::vector<int>& inputs, int outputs) const {
    return width *
           (std::accumulate(inputs.begin(), inputs.end(), 0.0) + width * (layers(inputs) - 1) + outputs);
  }
};

}  // namespace ddma
