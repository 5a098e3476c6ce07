// One run, in memory: any pre-training on each twin, and then the team's training.
#pragma once

#include <future>

#include "experiments/training.h"

namespace ddma {

// What a run keeps from pre-training.
struct Experts {
  explicit Experts(const RunSettings& settings);  // with room for one for each twin
  void state(Archive& archive);

  std::vector<Expert> each;
  std::string scores = "twin,steps,return,random_return\n";  // the contents of pretraining.csv
};

class Run {
 public:
  // With `pretrained`, there is no pre-training to do.
  explicit Run(RunSettings settings, std::optional<Experts> pretrained = std::nullopt);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  const RunSettings& settings() const { return settings_; }
  bool finished() const { return !pretraining() && training_->finished(); }

  // Both throw Diverged.
  void step();
  void finish();

  // For the team's updates, and for later twins. The bytes do not depend on it.
  void use_threads(int threads);

  bool pretraining() const { return twins_done_ < std::ssize(experts_.each); }
  std::int64_t team_steps() const { return pretraining() ? 0 : training_->steps(); }
  Training& training() { return *training_; }  // the team's, once pre-training is over
  Experts& experts() { return experts_; }

  void state(Archive& archive);

 private:
  // A later twin, which trains on a spare core until its turn comes. No checkpoint holds it.
  struct Ahead {
    ~Ahead() { called_in = true; }

    std::atomic<bool> called_in = false;
    std::future<std::unique_ptr<Training>> training;  // null if it failed
  };

  std::unique_ptr<Training> begin_twin(int twin) const;
  void begin_stage();
  void keep_expert();

  RunSettings settings_;
  Experts experts_;
  int twins_done_ = 0;
  std::unique_ptr<Training> training_;
  std::map<int, Ahead> ahead_;  // by twin
};

}  // namespace ddma
