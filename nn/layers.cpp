#include "nn/layers.h"

#include <algorithm>
#include <cmath>

#include "core/archive.h"

namespace ddma {
namespace {

// A row of f(e) = sign(e) √|e|, with e standard normal.
Var factor_noise(Tape& tape, int count) {
  const Var noise = tape.make(1, count);
  const Matrix e = noise.value();
  tape.noise()->fill_normal({e.data, static_cast<std::size_t>(e.stride())});
  e.fill([=](std::ptrdiff_t i) {
    const simd::Vec root = simd::sqrt(simd::abs(e.at(i)));
    return e.at(i) < 0 ? -root : root;
  });
  e.clear_padding();
  return noise;
}

}  // namespace

Var Weights::add(const std::string& name, int rows, int cols, float low, float high, Rng& rng) {
  const Matrix value = memory_.zeros(rows, cols);
  for (int r = 0; r < rows; ++r) {
    for (float& entry : value.row(r)) entry = rng.uniform(low, high);
  }
  tensors_.push_back({name, {value}});
  return Var(&tensors_.back().node);
}

void Weights::copy_from(const Weights& source) {
  for (const Tensor& from : source.tensors_) {
    for (Tensor& to : tensors_) {
      if (to.name != from.name) continue;
      const Matrix a = from.node.value, b = to.node.value;
      if (a.rows != b.rows || a.cols != b.cols) {
        throw std::logic_error("the shapes of " + to.name + " differ");
      }
      std::copy_n(a.data, b.size(), b.data);
    }
  }
}

void Weights::move_toward(const Weights& source, float tau) {
  auto next = source.tensors_.begin();
  for (const Tensor& tensor : tensors_) {
    const Matrix w = tensor.node.value, goal = (next++)->node.value;
    w.fill([=](std::ptrdiff_t i) { return simd::fma(simd::splat(tau), goal.at(i) - w.at(i), w.at(i)); });
  }
}

void Weights::state(Archive& archive) {
  for (const Tensor& tensor : tensors_) matrix_state(archive, tensor.node.value);
}

void matrix_state(Archive& archive, const Matrix& matrix) {
  archive.expect(matrix.rows);
  archive.expect(matrix.cols);
  for (int r = 0; r < matrix.rows; ++r) archive(matrix.row(r));
}

Linear::Linear(Weights& weights, const std::string& name, int inputs, int outputs, Rng& rng,
               LayerStyle style) {
  const float bound = style.zero ? 0 : 1 / std::sqrt(static_cast<float>(inputs));
  w_ = weights.add(name + ".w", inputs, outputs, -bound, bound, rng);
  if (style.bias) b_ = weights.add(name + ".b", 1, outputs, -bound, bound, rng);
  if (style.noisy) {
    sigma_w_ = weights.add(name + ".sigma_w", inputs, outputs, bound / 2, bound / 2, rng);
    sigma_b_ = weights.add(name + ".sigma_b", 1, outputs, bound / 2, bound / 2, rng);
  }
}

Var Linear::operator()(const Vars& inputs, Activation activation) const {
  Tape& tape = inputs[0].tape();
  if (!sigma_w_ || tape.noise() == nullptr) return dense(inputs, w_, b_, activation);
  // w = μ + σ f(e_in) f(e_out), and b = μ_b + σ_b f(e_out)
  const Var in = factor_noise(tape, w_.rows());
  const Var out = factor_noise(tape, w_.cols());
  const Var w = perturb(w_, *sigma_w_, in, out);
  const Var b = out * *sigma_b_ + *b_;
  return dense(inputs, w, b, activation);
}

Stack::Stack(Weights& weights, const std::string& name, const std::vector<int>& sizes, Rng& rng,
             LayerStyle style) {
  for (std::size_t i = 0; i + 1 < sizes.size(); ++i) {
    LayerStyle layer = style;
    layer.zero = style.zero && i + 2 == sizes.size();
    layers_.emplace_back(weights, name + std::to_string(i), sizes[i], sizes[i + 1], rng, layer);
  }
}

Var Stack::operator()(const Vars& inputs) const {
  Vars x = inputs;
  for (std::size_t i = 0; i + 1 < layers_.size(); ++i) x = {layers_[i](x, Activation::kRelu)};
  return layers_.back()(x);
}

}  // namespace ddma
