// A method in the real training loop, on a task or on a game that a test makes up.
#pragma once

#include "experiments/training.h"
#include "tests/catalogue.h"

namespace ddma::test {

// Two agents see its stage, 0 or 1, one-hot. `play` gives the rewards and the next stage, or kOver.
class Game : public Env {
 public:
  static constexpr int kOver = -1;
  using Play = std::function<int(int stage, std::span<const float> actions, std::span<float> rewards)>;

  Game(bool discrete, int episode_length, Play play)
      : spaces_{.agents = 2, .own = 2, .others = 1, .discrete = discrete, .episode_length = episode_length},
        play_(std::move(play)) {}

  static Floats view(int stage) { return stage == 0 ? Floats{1, 0, 0, 1, 0, 0} : Floats{0, 1, 0, 0, 1, 0}; }

  Spaces spaces() const override { return spaces_; }
  std::unique_ptr<Env> clone() const override { return std::make_unique<Game>(*this); }
  void reset(Rng&) override { stage_ = 0; }
  bool step(std::span<const float> actions, std::span<float> rewards, Rng&) override {
    return (stage_ = play_(stage_, actions, rewards)) == kOver;
  }
  void observe(std::span<float> observations) const override {
    std::copy_n(view(stage_).begin(), observations.size(), observations.begin());
  }
  void state(Archive& archive) override { archive(stage_); }

 private:
  Spaces spaces_;
  Play play_;
  int stage_ = 0;
};

inline Recipe recipe_of(const std::string& name, const Spaces& spaces, const std::string& line) {
  const Method& method = *find_named(catalogue().methods, name);
  Options options = flags(line);
  for (const std::string& changed : method.defaults) options.suggest_lines(changed);
  Recipe recipe = method.rule(method, spaces, options);
  options.reject_unread(name);
  return recipe;
}

// One for each twin, with random weights in place of a pre-training.
inline std::vector<Expert> random_experts(const Recipe& recipe, const Spaces& spaces) {
  std::vector<Expert> experts;
  Rng rng(77);
  for (int i = 0; recipe.pretraining && i < spaces.twins; ++i) {
    for (const NetworkPtr& network : experts.emplace_back(recipe.pretraining->blank_expert()).networks) {
      for (Weights::Tensor& tensor : network->weights.tensors()) {
        randomise(tensor.node.value, rng, -0.4F, 0.4F);
      }
    }
  }
  return experts;
}

struct Trainer {
  Trainer(const std::string& method, const Env& env, const std::string& line = "", std::uint64_t seed = 1)
      : recipe(recipe_of(method, env.spaces(), line)),
        experts(random_experts(recipe, env.spaces())),
        training(env, {100'000, env.spaces().episode_length, 0, 0}, Rng(seed), seed, recipe.make, experts) {}

  void train(int steps) {
    for (int step = 0; step < steps; ++step) training.step();
  }

  Learner& learner() const { return training.learner(); }

  // The actors and critics, of DDMA too.
  ActorCritic& base() const {
    const auto* const ddma = dynamic_cast<Ddma*>(&learner());
    return ddma != nullptr ? ddma->base() : dynamic_cast<ActorCritic&>(learner());
  }

  // A column's mean since the last call.
  std::optional<double> take(const std::string& column) {
    Log& log = training.workspace().log;
    return parse_real(log.take_cells().at(log.column(column)));
  }

  Recipe recipe;
  std::vector<Expert> experts;
  Training training;
};

}  // namespace ddma::test
