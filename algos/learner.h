// The contract that every method keeps.
#pragma once

#include <optional>

#include "algos/diagnostics.h"
#include "algos/replay.h"

namespace ddma {

// How much of a training is complete.
struct Clock {
  std::int64_t steps = 0, episodes = 0;
};

struct Exploration {
  float epsilon = 0;  // the chance of a uniform action
  float sigma = 0;    // the spread of Gaussian noise on a continuous action
};

// What one training's learner works with. It outlives the learner.
struct Workspace {
  Workspace(const Spaces& spaces, std::int64_t budget, const Rng& root)
      : spaces(spaces),
        budget(budget),
        root(root),
        weights_rng(root.fork(Stream::kWeights)),
        acting_rng(root.fork(Stream::kActing)),
        sampling_rng(root.fork(Stream::kSampling)),
        noise_rng(root.fork(Stream::kLayerNoise)) {}

  void state(Archive& archive) { archive(acting_rng, sampling_rng, noise_rng, diagnostics); }

  Spaces spaces;
  std::int64_t budget;  // in steps; it only sizes the replay's memory
  Rng root, weights_rng, acting_rng, sampling_rng, noise_rng;
  Tape tape{&noise_rng};
  Diagnostics diagnostics;
};

class Learner {
 public:
  virtual ~Learner() = default;

  // How much agent i explores on the observation o, which is {own part, others part}.
  virtual Exploration exploration(int i, const Vars& o, const Clock& clock) = 0;

  // Agent i's action in training.
  virtual void act(int i, const Vars& o, const Exploration& exploration, std::span<float> action) = 0;

  // Stores a step and does the updates that are due. The clock already counts the step.
  virtual void learn(const Transition& transition, const Clock& clock) = 0;

  // Agent i's best actions for a batch of observations.
  virtual Var best_actions(int i, const Vars& o) const = 0;

  // The detector's p for a batch of observations, if the method has one.
  virtual std::optional<Var> interaction(int /*i*/, const Vars& /*o*/) const { return std::nullopt; }

  // The weights behind `best_actions` and `interaction`.
  virtual void policy_state(Archive& archive) = 0;

  // All that a resumed run needs.
  virtual void state(Archive& archive) = 0;
};

}  // namespace ddma
