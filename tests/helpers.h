// What several test files need: settings and tasks by name, matrices by value, and finite differences.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "envs/tasks.h"
#include "nn/layers.h"
#include "tests/check.h"

namespace ddma::test {

using Floats = std::vector<float>;

// From "--agents 2 --arena 0.5".
inline Options flags(const std::string& line) {
  Strings words;
  return Options::from_flags(split(line, ' '), {}, words);
}

inline std::vector<Task> tasks() { return {kCorridor, kNavigation, kPredatorPrey, kDefense}; }

inline std::unique_ptr<Env> make_env(const std::string& task, const std::string& settings = "") {
  Options options = flags(settings);
  const std::vector<Task> all = tasks();
  std::unique_ptr<Env> env = find_named(all, task)->make(options);
  options.reject_unread(task);
  return env;
}

inline Floats observe(const Env& env) {
  const Spaces spaces = env.spaces();
  Floats observations(spaces.agents * spaces.observation(), std::numeric_limits<float>::quiet_NaN());
  env.observe(observations);
  return observations;
}

// The joint action in which each agent takes the numbered discrete action.
inline Floats one_hot(const std::vector<int>& choices) {
  Floats actions(choices.size() * kActions);
  for (std::size_t i = 0; i < choices.size(); ++i) actions[i * kActions + choices[i]] = 1;
  return actions;
}

// Values go row by row, without padding.
inline Var matrix_of(Tape& tape, int cols, const Floats& values) {
  return tape.constant(values.data(), static_cast<int>(values.size()) / cols, cols, cols);
}

inline Floats values_of(const Matrix& m) {
  Floats values;
  for (int r = 0; r < m.rows; ++r) values.insert(values.end(), m.row_start(r), m.row_start(r) + m.cols);
  return values;
}

inline void randomise(const Matrix& m, Rng& rng, float low = -1, float high = 1) {
  for (int r = 0; r < m.rows; ++r) {
    for (float& entry : m.row(r)) entry = rng.uniform(low, high);
  }
}

inline Var random_matrix(Tape& tape, int rows, int cols, Rng& rng, float low = -1, float high = 1) {
  const Var x = tape.zeros(rows, cols);
  randomise(x.value(), rng, low, high);
  return x;
}

inline Matrix tensor(Weights& weights, const std::string& name) {
  const Context context("tensor " + name);
  const auto* const found = find_named(weights.tensors(), name);
  CHECK(found != nullptr);
  return found->node.value;
}

inline double largest_magnitude(const Floats& values) {
  float largest = 0;
  for (const float value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

inline void check_values(const Matrix& actual, const Floats& expected, double tolerance) {
  const Floats values = values_of(actual);
  CHECK(values.size() == expected.size());
  for (std::size_t i = 0; i < values.size(); ++i) CHECK_NEAR(values[i], expected[i], tolerance);
}

inline bool padding_is_zero(const Matrix& m) {
  for (int r = 0; r < m.rows; ++r) {
    if (std::any_of(&m(r, m.cols), &m(r, m.stride()), [](float x) { return x != 0; })) return false;
  }
  return true;
}

// Compares the gradient of a random weighted sum of function() with finite differences, for every entry of
// every input. Returns each input's largest derivative.
inline std::vector<double> check_gradients(Tape& tape, const std::vector<Var>& inputs,
                                           const std::function<Var()>& function) {
  Floats mix;
  std::vector<Floats> gradients;
  {
    // An op that reads memory it has not written will meet NaN.
    constexpr int kPoisoned = 1 << 16;
    const Tape::Scope scope(tape);
    std::fill_n(tape.arena().allocate<float>(kPoisoned), kPoisoned, std::numeric_limits<float>::quiet_NaN());
  }
  {
    const Tape::Scope scope(tape);
    for (const Var& x : inputs) x.node().wants_gradient = true;
    const Var y = function();
    CHECK(padding_is_zero(y.value()));
    Rng rng(99);
    const Var weights = random_matrix(tape, y.rows(), y.cols(), rng);
    mix = values_of(weights.value());
    tape.backward(static_cast<float>(mix.size()) * mean(y * weights));
    for (const Var& x : inputs) {
      CHECK(x.has_gradient() && padding_is_zero(x.gradient()));
      gradients.push_back(values_of(x.gradient()));
      x.node().wants_gradient = false;
      x.node().gradient = nullptr;
    }
  }
  const auto loss_with = [&](float& entry, float shift) {
    const Tape::Scope scope(tape);
    const float saved = std::exchange(entry, entry + shift);
    const Floats y = values_of(function().value());
    entry = saved;
    double sum = 0;
    for (std::size_t i = 0; i < y.size(); ++i) sum += double{y[i]} * mix[i];
    return sum;
  };

  std::vector<double> largest;
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    const Context context("the gradient of input " + to_text(k));
    const Matrix x = inputs[k].value();
    largest.push_back(largest_magnitude(gradients[k]));
    const double tolerance = 2e-3 * largest.back() + 2e-5;
    for (int i = 0; i < x.rows * x.cols; ++i) {
      // Long steps may cross a ReLU's kink and short ones drown in rounding, so the first that agrees stands.
      float& entry = x(i / x.cols, i % x.cols);
      double slope = 0;
      for (const float h : {1e-2F, 3e-3F, 1e-3F, 3e-4F, 1e-4F}) {
        slope = (loss_with(entry, h) - loss_with(entry, -h)) / (2 * h);
        if (std::abs(slope - gradients[k][i]) <= tolerance) break;
      }
      CHECK_NEAR(gradients[k][i], slope, tolerance);
    }
  }
  return largest;
}

}  // namespace ddma::test
