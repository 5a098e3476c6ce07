// The contract that every task keeps.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/archive.h"
#include "core/rng.h"

namespace ddma {

// An action is always 5 numbers: one-hot if the task is discrete, and in [−1, 1] otherwise.
inline constexpr int kActions = 5;
inline constexpr int kMaxAgents = 64;

struct Spaces {
  int agents = 0;
  int own = 0;     // an observation is the own part (the agent and the world) ...
  int others = 0;  // ... followed by the others part
  bool discrete = false;
  int episode_length = 0;
  int twins = 1;  // 1 if one twin serves every agent, else `agents`

  int observation() const { return own + others; }
};

// One thing to draw. y points down.
struct Shape {
  enum class Kind : std::uint8_t { kFloor, kWall, kCorridor, kLandmark, kObstacle, kScripted, kLearner };
  Kind kind;
  float x, y, radius;
  int owner = -1;  // the agent it belongs to, if any
};

// Something an episode is about, beside its return.
struct Measure {
  std::string name;
  double value;
};

class Env {
 public:
  virtual ~Env() = default;

  virtual Spaces spaces() const = 0;
  virtual std::unique_ptr<Env> clone() const = 0;

  // The single-agent version for this agent. Its observation is exactly the own part.
  virtual std::unique_ptr<Env> twin(int agent) const = 0;

  virtual void reset(Rng& rng) = 0;

  // Takes [agents × 5] actions and gives [agents] rewards. Returns whether the goal is reached, which ends
  // the episode. The time limit is the caller's to keep.
  virtual bool step(std::span<const float> actions, std::span<float> rewards, Rng& rng) = 0;

  // Writes [agents × observation].
  virtual void observe(std::span<float> observations) const = 0;

  // Writes the actions of a good hand-written policy, as a yardstick.
  virtual void scripted(std::span<float> actions) const = 0;

  // The same shapes in the same order at every step of an episode.
  virtual std::vector<Shape> scene() const = 0;

  // For the episode so far.
  virtual std::vector<Measure> measures() const = 0;

  virtual void state(Archive& archive) = 0;
};

// Uniform over a task's actions.
inline void random_action(bool discrete, Rng& rng, std::span<float> action) {
  const int chosen = discrete ? rng.below(kActions) : 0;
  for (int k = 0; k < kActions; ++k) {
    action[k] = discrete ? static_cast<float>(k == chosen) : rng.uniform(-1, 1);
  }
}

}  // namespace ddma
