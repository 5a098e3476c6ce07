// The only training loop. It serves every method, and pre-training too.
#pragma once

#include "experiments/evaluation.h"
#include "experiments/run_settings.h"

namespace ddma {

class Training {
 public:
  using MakeLearner = std::function<std::unique_ptr<Learner>(Workspace&)>;

  // `root` gives the training's random streams, and `seed` its evaluation episodes.
  Training(const Env& task, const LoopSettings& loop, const Rng& root, std::uint64_t seed,
           const MakeLearner& make_learner);

  bool finished() const { return clock_.steps >= loop_.steps; }

  // Act, store, update, fit the detector, evaluate.
  void step();

  std::int64_t steps() const { return clock_.steps; }
  const Env& env() const { return *env_; }
  Learner& learner() const { return *learner_; }
  const std::string& curve() const { return curve_; }  // the contents of curve.csv
  double dense_work() const { return work_.tape.dense_work; }

  void state(Archive& archive);

 private:
  void choose_actions();
  void evaluate();

  std::unique_ptr<Env> env_;
  LoopSettings loop_;
  std::uint64_t seed_;
  Rng world_rng_;
  Workspace work_;
  std::unique_ptr<Learner> learner_;
  Policy greedy_;
  Clock clock_;
  int episode_steps_ = 0;
  std::vector<float> observations_, actions_, rewards_, next_observations_;
  std::string curve_;
};

}  // namespace ddma
