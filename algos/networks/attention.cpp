#include "algos/networks/attention.h"

#include <cmath>

namespace ddma {
namespace {

constexpr float kGateTemperature = 0.01F;

int head_width(const NetworkShape& shape, int heads) { return (shape.width + heads - 1) / heads; }

// [batch × 2], or zeros on a noise-free tape.
Var gumbel_noise(Tape& tape, int rows) {
  const Var noise = tape.zeros(rows, 2);
  if (tape.noise() == nullptr) return noise;
  const std::span draws(tape.arena().allocate<float>(2UL * rows), 2UL * rows);
  tape.noise()->fill_gumbel(draws);
  for (int i = 0; i < 2 * rows; ++i) noise.value()(i / 2, i % 2) = draws[i];
  return noise;
}

}  // namespace

AttentionCritic::AttentionCritic(const NetworkShape& shape, Design design, Rng& rng)
    : hidden_(weights, "hidden", shape.width + design.heads * head_width(shape, design.heads), shape.width, rng),
      out_(weights, "out", shape.width, shape.outputs, rng) {
  for (std::size_t j = 0; j < shape.inputs.size(); ++j) {
    if (design.shared_encoder && j > 0) {
      encoders_.push_back(encoders_[0]);
    } else {
      encoders_.emplace_back(weights, "encoder" + std::to_string(j), shape.inputs[j], shape.width, rng);
    }
  }
  for (int h = 0; h < design.heads; ++h) {
    const auto layer = [&](const std::string& name, bool bias) {
      return Linear(weights, name + std::to_string(h), shape.width, head_width(shape, design.heads), rng, {bias});
    };
    heads_.push_back({layer("query", false), layer("key", false), layer("value", true)});
  }
  if (design.gated) gate_.emplace(weights, "gate", 2 * shape.width, 2, rng);
}

Var AttentionCritic::operator()(const Vars& pairs) const {
  Vars gumbel;
  for (int j = 1; gate_ && j < pairs.size(); ++j) gumbel.push_back(gumbel_noise(pairs[0].tape(), pairs[0].rows()));
  return with_gumbel(pairs, gumbel);
}

// Q = out(relu(hidden([e_i, each head]))), where e_j = relu(encoder_j(pair_j))
Var AttentionCritic::with_gumbel(const Vars& pairs, const Vars& gumbel) const {
  const Var mine = encoders_[0]({pairs[0]}, Activation::kRelu);
  Vars others, gates;
  for (int j = 1; j < pairs.size(); ++j) others.push_back(encoders_[j]({pairs[j]}, Activation::kRelu));
  for (int j = 0; j < gumbel.size(); ++j) gates.push_back(gate(mine, others[j], gumbel[j]));
  Vars features = {mine};
  for (const Head& head : heads_) features.push_back(attend(head, mine, others, gates));
  return out_({hidden_(features, Activation::kRelu)});
}

// Nearly 0 or 1: entry 1 of softmax((Linear([e_i, e_j]) + Gumbel noise) / temperature)
Var AttentionCritic::gate(Var mine, Var other, Var gumbel) const {
  return columns(softmax(1 / kGateTemperature * ((*gate_)({mine, other}) + gumbel)), 1, 1);
}

// Σ_j gate_j softmax_j(q · k_j / √d) v_j
Var AttentionCritic::attend(const Head& head, Var mine, const Vars& others, const Vars& gates) {
  const Var query = head.query({mine});
  if (others.size() == 0) return mine.tape().zeros(query.rows(), query.cols());
  Vars scores;
  for (const Var& other : others) scores.push_back(row_dot(query, head.key({other})));
  const Var weights = softmax(1 / std::sqrt(static_cast<float>(query.cols())) * concat(scores));

  const auto term = [&](int j) {
    Var weight = columns(weights, j, 1);
    if (gates.size() > 0) weight = weight * gates[j];
    return scale_rows(head.value({others[j]}, Activation::kRelu), weight);
  };
  Var sum = term(0);
  for (int j = 1; j < others.size(); ++j) sum = sum + term(j);
  return sum;
}

NetworkPtr make_maac_critic(const NetworkShape& shape, Rng& rng) {
  const AttentionCritic::Design design = {.heads = 2, .shared_encoder = false, .gated = false};
  return std::make_unique<AttentionCritic>(shape, design, rng);
}

NetworkPtr make_g2anet_critic(const NetworkShape& shape, Rng& rng) {
  const AttentionCritic::Design design = {.heads = 1, .shared_encoder = true, .gated = true};
  return std::make_unique<AttentionCritic>(shape, design, rng);
}

}  // namespace ddma
