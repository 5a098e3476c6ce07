// The contract that every task keeps.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/archive.h"
#include "core/errors.h"
#include "core/options.h"
#include "core/rng.h"

namespace ddma {

inline constexpr int kActions = 5;  // in the paper's tasks
inline constexpr int kMaxAgents = 64, kMaxActions = 128;

struct Spaces {
  int agents = 0;
  int own = 0;     // an observation is the own part (the agent and the world) ...
  int others = 0;  // ... followed by the others part
  bool discrete = false;
  int episode_length = 0;
  int twins = 1;           // 1 if one twin serves every agent, else `agents`
  int actions = kActions;  // numbers in an action: one-hot if the task is discrete, and else in [−1, 1]
  bool knows_conflicts = false;  // whether `Env::in_conflict` tells the truth
  float distinct_share = 1;      // roughly, of the rows of a batch; only for projecting times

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

// CSV texts by name.
using Tables = std::map<std::string, std::string>;

// One placement of the other agents, with one agent at each point of a lattice in turn.
struct Survey {
  struct Place {
    int row, col;
    float x, y;
  };

  std::string caption;
  std::vector<Shape> scene;  // its own shape among them is not drawn
  float spacing;
  Strings action_names;
  std::vector<Place> places{};
  std::vector<float> observations{};  // [places × agents × observation]
};

class Env {
 public:
  virtual ~Env() = default;

  virtual Spaces spaces() const = 0;
  virtual std::unique_ptr<Env> clone() const = 0;
  virtual void reset(Rng& rng) = 0;

  // Takes [agents × actions] and gives [agents] rewards. Returns whether the goal is reached, which ends the
  // episode. The time limit is the caller's to keep.
  virtual bool step(std::span<const float> actions, std::span<float> rewards, Rng& rng) = 0;

  // Writes [agents × observation].
  virtual void observe(std::span<float> observations) const = 0;

  // Everything that a step or a reset changes.
  virtual void state(Archive& archive) = 0;

  // The rest is optional.

  // The single-agent version for this agent, to pre-train on. Its observation is exactly the own part.
  virtual std::unique_ptr<Env> twin(int /*agent*/) const { return nullptr; }

  // Writes the actions of a good hand-written policy, as a yardstick.
  virtual void scripted(std::span<float> /*actions*/) const { throw Misfit("a scripted policy"); }

  // The same shapes in the same order at every step of an episode.
  virtual std::vector<Shape> scene() const { return {}; }

  // For the episode so far.
  virtual std::vector<Measure> measures() const { return {}; }

  // What the task has counted over all episodes. A run saves each as <name>.csv, and in its record.
  virtual Tables tables() const { return {}; }

  // A few telling placements of the others, for `inspect` to draw what this agent makes of each.
  virtual std::vector<Survey> surveys(int /*agent*/) const { return {}; }

  // The truth about interactions, where it is known: whether some joint action would put this agent in a
  // collision, from what it observes; and the observations of every placement, or of a sample.
  virtual bool in_conflict(int /*agent*/, std::span<const float> /*observation*/) const { return false; }
  virtual std::vector<float> placements() const { return {}; }

  void append_observations(std::vector<float>& to) const {
    const std::size_t width = static_cast<std::size_t>(spaces().agents) * spaces().observation();
    to.resize(to.size() + width);
    observe(std::span(to).last(width));
  }
};

// A flag that names a file, whose contents give one of a task's settings.
struct FileSetting {
  const char *flag, *setting, *help;
  std::string (*read)(const std::string& text, const std::string& file_name);
};

// A row in a program's list of tasks.
struct Task {
  const char* name;
  const char* summary;

  // Reads the task's own settings. Those named twin-... must affect only the twin.
  std::unique_ptr<Env> (*make)(Options& from);

  // From general to particular, as in "particles/navigation". Protocols pick tasks by any part of it, and
  // exports group them by the first. Without one, the name serves.
  const char* family = "";

  const char* defaults = "";  // "name = value" lines, for any setting of a run
  std::int64_t quick_steps = 20'000;
  bool two_valued = false;  // runs end near one of two returns, so that a mean needs more seeds
  FileSetting file{};

  Strings families() const { return split(*family != '\0' ? family : name, '/'); }
  int fewest_seeds() const { return two_valued ? 20 : 4; }
};

// Uniform over a task's actions.
inline void random_action(bool discrete, Rng& rng, std::span<float> action) {
  const std::size_t chosen = discrete ? rng.below(static_cast<int>(action.size())) : 0;
  for (std::size_t k = 0; k < action.size(); ++k) {
    action[k] = discrete ? static_cast<float>(k == chosen) : rng.uniform(-1, 1);
  }
}

}  // namespace ddma
