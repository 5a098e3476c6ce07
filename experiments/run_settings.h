// Everything that decides a run's bytes.
#pragma once

#include "algos/method.h"

namespace ddma {

// Identifies the arithmetic of this build. Results from different numbers are never mixed.
int current_arithmetic();

// A bundle of defaults for ordinary settings.
struct Protocol {
  struct Defaults {
    std::string tasks, methods;  // a family of each, or "" for all
    std::string lines;           // "name = value"
  };

  std::string name, summary;
  std::vector<Defaults> defaults{};  // where two give one setting, the first stands
};

// What a program can run. The first protocol is the default.
struct Catalogue {
  std::vector<Task> tasks;
  std::vector<Method> methods;
  std::vector<Protocol> protocols;
};

struct LoopSettings {
  std::int64_t steps;
  int episode_length;  // in training; evaluation keeps the task's
  int eval_every;      // 0 for never
  int eval_episodes;

  // For the record's last word on a policy.
  int closing_episodes() const { return std::min(10 * eval_episodes, 100'000); }
};

// Whether a setting is named twin-... or pretrain-..., and so affects nothing but pre-training.
bool is_for_pretraining(const std::string& name);

struct RunSettings {
  const Catalogue* catalogue;  // which must outlive them
  const Task* task;
  const Method* method;
  std::string protocol;
  std::uint64_t seed;
  int arithmetic;
  std::shared_ptr<const Env> env;
  Spaces spaces;
  LoopSettings loop;
  Recipe recipe;
  std::string borrowed;             // the folder of an earlier run whose pre-training is reused, or empty
  std::uint64_t borrowed_checksum;  // of that pre-training
  std::vector<Setting> declared;
  Strings world;  // the names of the settings that make the task what it is

  // Reads the settings that this task and method have, and leaves any others unread in `from`. Throws Misfit
  // if the method cannot run on the task.
  static RunSettings read(Options& from, const Catalogue& catalogue);

  // The same, refusing any others.
  static RunSettings read_all(Options from, const Catalogue& catalogue);

  // The contents of settings.txt, and back. `source` names the text in messages.
  std::string text() const;
  static RunSettings parse(const std::string& text, const std::string& source, const Catalogue& catalogue);

  RunSettings with_steps(std::int64_t steps) const;
  const Setting* find(const std::string& name) const { return find_named(declared, name); }

  // Whether the actions are discrete by --actions, and not by the task's nature.
  bool made_discrete() const { return spaces.discrete && find("actions") != nullptr; }

  // "maddpg on navigation, seed 1"
  std::string title() const;

  // "name = value" for each identifying setting that is not at its default, bar the task, method and seed.
  Strings changes() const;

  // Whether a setting tells this run from others. The budget does not, as a short run starts a long one.
  bool identifies(const std::string& name) const;

  // Equal for the same run at any budget; for any seed of it; and for any run in the same world.
  std::string identity() const { return series() + Options::line("seed", to_text(seed)); }
  std::string series() const;
  std::string world_text() const;

  // The first identifying setting in which the runs differ, in words, or "" if there is none.
  std::string difference_from(const RunSettings& stored, const std::string& ignored = "") const;

  // What must be the same in a run that borrows this one's pre-training, in words.
  Strings shapes() const;

  // Equal, within one process, for runs whose pre-trainings are the same to the bit. "" if it has none to do.
  std::string pretraining_identity() const;

  // Rough needs, for scheduling.
  double flops(bool with_pretraining = true) const;
  double bytes() const;
};

// Throws UsageError, as "<subject> arithmetic N, and this ddma has M; <remedy>", unless they are the same.
void require_current_arithmetic(const RunSettings& settings, const std::string& subject,
                                const std::string& remedy);

// Every method on every task it fits, with those of the settings that it has.
std::vector<RunSettings> every_pair(const Catalogue& catalogue, const Options& settings = {});

// The same, followed by the pairs that --actions discrete adds.
std::vector<RunSettings> every_pair_of_either_actions(const Catalogue& catalogue, Options settings = {});

}  // namespace ddma
