#include "algos/networks/attention.h"

#include <cmath>

namespace ddma {
namespace {

constexpr float kGateTemperature = 0.01F;

// [batch × 2], or zeros on a noise-free tape.
Var gumbel_noise(Tape& tape, int rows) {
  const Var noise = tape.zeros(rows, 2);
  if (tape.noise() == nullptr) return noise;
  const std::span draws(tape.arena().allocate<float>(2UL * rows), 2UL * rows);
  tape.noise()->fill_gumbel(draws);
  for (int i = 0; i < 2 * rows; ++i) noise.value()(i / 2, i % 2) = draws[i];
  return noise;
}

// Σ_j gate_j softmax_j(q · k_j / √d) v_j, with no gates in MAAC
Var attend(Var query, const Vars& keys, const Vars& values, const Vars& gates) {
  if (keys.size() == 0) return query.tape().zeros(query.rows(), query.cols());
  Vars scores;
  for (const Var& key : keys) scores.push_back(row_dot(query, key));
  const Var attention = softmax(1 / std::sqrt(static_cast<float>(query.cols())) * concat(scores));

  Vars terms;
  for (int j = 0; j < keys.size(); ++j) {
    const Var weight = columns(attention, j, 1);
    terms.push_back(scale_rows(values[j], gates.size() > 0 ? weight * gates[j] : weight));
  }
  return sum(terms);
}

}  // namespace

AttentionCritic::AttentionCritic(const NetworkShape& shape, Design design, Rng& rng)
    : heads_(design.heads),
      head_width_((shape.width + heads_ - 1) / heads_),
      query_(weights, "query", shape.width, heads_ * head_width_, rng, {.bias = false}),
      key_(weights, "key", shape.width, heads_ * head_width_, rng, {.bias = false}),
      value_(weights, "value", shape.width, heads_ * head_width_, rng),
      hidden_(weights, "hidden", shape.width + heads_ * head_width_, shape.width, rng),
      out_(weights, "out", shape.width, shape.outputs, rng) {
  for (std::size_t j = 0; j < shape.inputs.size(); ++j) {
    if (design.shared_encoder && j > 0) {
      encoders_.push_back(encoders_[0]);
    } else {
      encoders_.emplace_back(weights, "encoder" + std::to_string(j), shape.inputs[j], shape.width, rng);
    }
  }
  if (design.gated) gate_.emplace(weights, "gate", 2 * shape.width, 2, rng);
}

Var AttentionCritic::operator()(const Vars& pairs) const {
  Vars gumbel;
  for (int j = 1; gate_ && j < pairs.size(); ++j) {
    gumbel.push_back(gumbel_noise(pairs[0].tape(), pairs[0].rows()));
  }
  return with_gumbel(pairs, gumbel);
}

// Q = out(relu(hidden([e_i, each head]))), where e_j = relu(encoder_j(pair_j))
Var AttentionCritic::with_gumbel(const Vars& pairs, const Vars& gumbel) const {
  // [batch × heads · d] becomes [batch · heads × d], so each head attends in a row of its own.
  const auto by_head = [&](Var x) { return reshape(x, head_width_); };
  const Var mine = encoders_[0]({pairs[0]}, Activation::kRelu);
  const Var query = by_head(query_({mine}));
  Vars keys, values, gates;
  for (int j = 1; j < pairs.size(); ++j) {
    const Var other = encoders_[j]({pairs[j]}, Activation::kRelu);
    keys.push_back(by_head(key_({other})));
    values.push_back(by_head(value_({other}, Activation::kRelu)));
    if (gate_) gates.push_back(gate(mine, other, gumbel[j - 1]));
  }
  const Var heads = reshape(attend(query, keys, values, gates), heads_ * head_width_);
  return out_({hidden_({mine, heads}, Activation::kRelu)});
}

// Nearly 0 or 1: entry 1 of softmax((Linear([e_i, e_j]) + Gumbel noise) / temperature)
Var AttentionCritic::gate(Var mine, Var other, Var gumbel) const {
  return columns(softmax(1 / kGateTemperature * ((*gate_)({mine, other}) + gumbel)), 1, 1);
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
