// The only training loop. It serves every method, and pre-training too.
#pragma once

#include "experiments/evaluation.h"
#include "experiments/run_settings.h"

namespace ddma {

class Training {
 public:
  // The policy of the best evaluation so far, and of the latest in a tie. Curves and verdicts never use it.
  struct Best {
    std::int64_t step = 0;
    std::string policy;  // the learner's `policy_state`; empty if it is not known
  };

  // `root` gives the training's random streams, and `seed` its evaluation episodes.
  Training(const Env& task, const LoopSettings& loop, const Rng& root, std::uint64_t seed,
           const MakeLearner& make_learner, std::span<const Expert> experts = {});

  bool finished() const { return clock_.steps >= loop_.steps && !evaluation_due(); }

  // The evaluation that is due, or else one step: act, store, update.
  void step();

  // Evaluates a last step that falls between evaluations. A longer training cannot go on from there.
  void close();
  bool closed() const { return !returns_.empty() && (std::ssize(returns_) - 1) * loop_.eval_every > steps(); }

  std::int64_t steps() const { return clock_.steps; }
  const Env& env() const { return *env_; }
  Learner& learner() const { return *learner_; }
  Workspace& workspace() { return work_; }
  const std::vector<float>& returns() const { return returns_; }
  const std::string& curve() const { return curve_; }  // the contents of curve.csv
  const Best& best() const { return best_; }

  void state(Archive& archive);

 private:
  bool evaluation_due() const {
    return loop_.eval_every > 0 && std::ssize(returns_) * loop_.eval_every <= clock_.steps;
  }
  void choose_actions();
  void evaluate();
  void restore_curve();

  std::unique_ptr<Env> env_;
  LoopSettings loop_;
  std::uint64_t seed_;
  Rng world_rng_;
  Workspace work_;
  std::unique_ptr<Learner> learner_;
  Policy greedy_;
  Clock clock_;
  int episode_steps_ = 0;
  std::vector<float> observations_, actions_, rewards_, next_observations_, returns_;
  float best_return_ = -std::numeric_limits<float>::infinity();
  Best best_;
  Log::Column epsilon_ = work_.log.column("epsilon"), sigma_ = work_.log.column("sigma");
  std::string header_ = "step,return," + join(work_.log.names(), ","), curve_ = header_ + "\n";
};

}  // namespace ddma
