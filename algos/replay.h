// The latest transitions, first in, first out.
#pragma once

#include "envs/env.h"
#include "nn/ops.h"

namespace ddma {

// One joint step. Each span holds every agent's values in turn.
struct Transition {
  std::span<const float> observations, actions, rewards, next_observations;
  bool terminal = false;      // the value recursion stops here
  bool ends_episode = false;  // at the goal or the time limit
};

// Every agent's observations, in their two parts.
struct Observations {
  Vars own, others;

  // The inputs of agent i's actor.
  Vars operator[](int i) const { return {own[i], others[i]}; }

  // All parts as one list, and back.
  Vars joint() const;
  static Observations from_joint(const Vars& parts);
  static std::vector<int> joint_widths(const Spaces& spaces);

  // From `rows` joint observations, one after another.
  static Observations from(Tape& tape, const Spaces& spaces, const float* joint, int rows);
};

// Transitions as matrices, one for each agent.
struct Batch {
  Observations o, o_next;
  Vars a, r;
  Var continues;  // [n × 1]: 0 after a terminal step, else 1
};

class Replay {
 public:
  // Memory is reserved for `capacity` transitions, or for the `most_stored` that will ever come.
  Replay(const Spaces& spaces, int capacity, std::int64_t most_stored);

  static int floats_per_transition(const Spaces& spaces);

  void store(const Transition& transition);
  int size() const { return static_cast<int>(std::min<std::int64_t>(stored_, capacity_)); }

  // `count` draws, uniform with replacement, from the `latest` transitions.
  Batch sample(Tape& tape, Rng& rng, int count, std::int64_t latest) const;

  // The transitions that are `age`, ..., `age` + count − 1 steps older than the newest.
  Batch recent(Tape& tape, int age, int count) const;

  void state(Archive& archive);

 private:
  const float* by_age(int age) const;
  Batch gather(Tape& tape, std::span<const float*> rows) const;

  Spaces spaces_;
  int capacity_, reserved_, width_;
  std::int64_t stored_ = 0;
  Arena memory_{0};
  float* rows_;  // each is: observations, next observations, actions, rewards, continues
};

}  // namespace ddma
