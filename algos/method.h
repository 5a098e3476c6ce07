// A method is a row: an update rule, its networks and a few changed defaults.
#pragma once

#include <functional>
#include <tuple>

#include "algos/learner.h"

namespace ddma {

using MakeLearner = std::function<std::unique_ptr<Learner>(Workspace&)>;

// A rule's rough needs, for scheduling.
struct Cost {
  double flops = 0;  // for each step
  double bytes = 0;
  double bytes_per_stored_step = 0, most_stored_steps = 0;
  std::int64_t period = 0;  // the steps after which every part of the rule has had a turn
  int threads = 1;          // the most that it can keep busy
};

// Training on each twin, before the team. Settings that affect only this are named pretrain-...
struct Pretraining {
  std::int64_t steps;
  MakeLearner make;
  std::function<Expert()> blank_expert;
  std::function<void(Learner& trained, Expert& into)> keep;
  Strings shapes;     // the settings in which a run that borrows the experts must agree
  Strings ignores{};  // the rule's settings with no part in it; runs that differ only in these share it
};

// A rule with its settings read.
struct Recipe {
  MakeLearner make;
  Cost cost{};
  std::optional<Pretraining> pretraining{};
  std::string signal{};  // what `Learner::signal` means, if it gives one
  Strings legend{};      // what its probes mean, if it has any
};

struct Method {
  // Reads the rule's settings. Throws Misfit if the rule cannot serve these spaces.
  using Rule = Recipe (*)(const Method& method, const Spaces& spaces, Options& from);

  std::string name, title, summary;
  std::string family;  // protocols pick methods by this, and never by name
  Rule rule;
  NetworkChoice actor, critic;  // a width or depth of 0 is not a setting
  Strings defaults{};           // "name = value", which overrides a protocol's
  int colour = -1;              // a place in the palette, if the method should keep one

  // This method under a new name, with the same protocol defaults.
  Method variant(const std::string& new_name, const std::string& new_title, const std::string& new_summary,
                 Strings changes = {}, int new_colour = -1) const;

  // The actor and the critic, at the sizes that --width, --depth and --critic-width give.
  std::pair<NetworkChoice, NetworkChoice> read_networks(Options& from) const;
};

// The rule of a learner that is built from its `Settings`, which read themselves and know their cost.
template <class SomeLearner>
Recipe read_rule(const Method& method, const Spaces& spaces, Options& from) {
  const typename SomeLearner::Settings settings(method, spaces, from);
  return {[=](Workspace& work) { return std::make_unique<SomeLearner>(settings, work); },
          settings.cost(spaces)};
}

}  // namespace ddma
