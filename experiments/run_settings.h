// Everything that decides a run's bytes.
#pragma once

#include <filesystem>

#include "algos/methods.h"
#include "envs/tasks.h"

namespace ddma {

// Identifies the arithmetic of this build. Results from different numbers are never mixed.
int current_arithmetic();

struct LoopSettings {
  std::int64_t steps;
  int episode_length;  // in training; evaluation keeps the task's
  int eval_every;      // 0 for never
  int eval_episodes;
};

struct Pretraining {
  LoopSettings loop;
  RuleSettings rule;
  std::string source;      // an earlier run to take the single-agent policies from, or empty
  std::uint64_t checksum;  // of its file; 0 until `pin_pretrained` has looked
};

struct RunSettings {
  const Task* task;
  const Method* method;
  std::string protocol;
  std::uint64_t seed;
  int arithmetic;
  std::shared_ptr<const Env> env;
  Spaces spaces;
  LoopSettings loop;
  MethodSettings learner;
  std::optional<Pretraining> pretraining;
  std::vector<Setting> declared;

  // Reads the settings that this task and method have, and leaves any others unread in `from`.
  static RunSettings read(Options& from, std::span<const Task> known_tasks = tasks());

  // The same, refusing any others.
  static RunSettings read_all(Options from, std::span<const Task> known_tasks = tasks());

  // The contents of settings.txt, and back.
  std::string text() const;
  static RunSettings parse(const std::string& text, const std::filesystem::path& file);

  // "maddpg on navigation, seed 1"
  std::string title() const;

  // The first setting other than the budget in which the runs differ, in words, or "" if there is none.
  std::string difference_from(const RunSettings& stored) const;
};

// Throws UsageError, as "<subject> arithmetic N, and this ddma has M; <remedy>", unless they are the same.
void require_current_arithmetic(const RunSettings& settings, const std::string& subject,
                                const std::string& remedy);

// Every method on every task it fits, with those of the settings that it has.
std::vector<RunSettings> every_pair(const Options& settings);

}  // namespace ddma
