// The contract that every method keeps in training. method.h says how a learner is made.
#pragma once

#include <optional>

#include "algos/log.h"
#include "algos/networks/networks.h"
#include "algos/replay.h"
#include "core/crew.h"

namespace ddma {

// How much of a training is complete.
struct Clock {
  std::int64_t steps = 0, episodes = 0;
};

struct Exploration {
  float epsilon = 0;  // the chance of a uniform action
  float sigma = 0;    // the spread of Gaussian noise on a continuous action
};

// The networks that are kept from pre-training on one twin.
struct Expert {
  void state(Archive& archive) const {
    for (const NetworkPtr& network : networks) archive(network->weights);
  }

  std::vector<NetworkPtr> networks;
};

// What one training's learner works with. It outlives the learner.
struct Workspace {
  Workspace(const Env& task, std::int64_t budget, const Rng& root, std::span<const Expert> experts = {})
      : task(task),
        spaces(task.spaces()),
        budget(budget),
        experts(experts),
        root(root),
        weights_rng(root.fork(Stream::kWeights)),
        acting_rng(root.fork(Stream::kActing)),
        sampling_rng(root.fork(Stream::kSampling)),
        noise_rng(root.fork(Stream::kLayerNoise)) {}

  void state(Archive& archive) { archive(acting_rng, sampling_rng, noise_rng, log); }

  const Env& task;  // only to measure the learner against, or for an oracle
  Spaces spaces;
  std::int64_t budget;              // in steps; it only sizes memory
  std::span<const Expert> experts;  // if the method pre-trains: one for all agents, or one each
  Rng root, weights_rng, acting_rng, sampling_rng, noise_rng;
  Tape tape{&noise_rng};
  Log log;

  // For `EachAgent`: how many threads it may use, and what each of them works on.
  struct Bench {
    Rng noise{0};
    Tape tape{&noise};
  };
  int threads = 1;
  std::deque<Bench> benches;
  Crew crew;
};

// A named [batch × 1] quantity, or [batch × actions] preferences.
struct Probe {
  const char* name;
  Var values;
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

  // The weights behind `best_actions` and `signal`.
  virtual void policy_state(Archive& archive) = 0;

  // All that a resumed run needs.
  virtual void state(Archive& archive) = 0;

  // The rest is optional, and only for looking at a trained learner.

  // [batch × 1], from 0 to 1: what animations shade agent i by. The recipe names it.
  virtual std::optional<Var> signal(int /*i*/, const Vars& /*o*/) const { return std::nullopt; }

  // More rows for `eval`.
  virtual std::vector<Measure> measures(const Env& /*task*/) const { return {}; }

  // What `inspect` draws of agent i, and the weights beyond the policy's that this reads.
  virtual std::vector<Probe> probes(int /*i*/, const Observations& /*o*/) const { return {}; }
  virtual void probe_state(Archive& /*archive*/) {}
};

}  // namespace ddma
