// A folder's records, arranged into curves. Nothing here depends on the order in which the runs were made.
#pragma once

#include "experiments/report/stats.h"
#include "experiments/store/results_folder.h"

namespace ddma {

// The mean returns of the fixed policies.
struct Yardsticks {
  double random, still;
  std::optional<double> scripted;

  bool operator==(const Yardsticks&) const = default;
  double span() const { return std::abs(scripted.value_or(random) - random); }
};

// One run's evaluations.
struct Curve {
  Sample steps, returns;

  double start() const;  // the mean return over the first 1% of the steps
  double end() const;    // over the last 10%
  double area() const;   // the area under the curve, divided by its length
};

// The seeds of one method with one set of settings, at one budget.
struct Series {
  const RunSettings* settings;  // of one of them
  Strings varied;               // the settings that tell it from others on its task
  std::int64_t steps;
  std::vector<const Record*> runs{};      // by seed: each at this budget, or at a longer one that passes it
  std::vector<const Record*> diverged{};  // the seeds that did not get there
  std::optional<Yardsticks> yardsticks{};

  Strings varied_part(bool of_world) const;         // the settings of the world among those, or the others
  std::string spelled(const Strings& names) const;  // " name=value" for each
  std::string label() const { return settings->method->name + spelled(varied); }
  std::string label_in_world() const { return settings->method->name + spelled(varied_part(false)); }
  std::string title() const { return settings->method->title + spelled(varied); }
  std::string world() const { return settings->task->name + spelled(varied_part(true)); }
  std::string place() const { return world() + ", " + with_commas(steps) + " steps"; }
  std::int64_t full_budget() const;  // its protocol's
  std::string divergence() const;    // "VDN diverged in 1 of 4 seeds", or ""
  Scale scale() const { return {yardsticks->span(), settings->task->two_valued}; }
  double margin() const { return 0.05 * yardsticks->span(); }  // the smallest difference that matters

  // Up to `steps`, for each run.
  std::vector<Curve> curves() const;
  Sample per_seed(double (Curve::*summary)() const) const;

  // The runs that ended at exactly this budget, and have this table.
  std::vector<const Record*> with(const std::string& table) const;

  // The steps that the x axes leave out.
  std::int64_t pretraining_steps() const;
};

// Every record of one method with one set of settings.
struct Variant {
  Series blank;                                                         // what its series have in common
  std::map<std::uint64_t, std::map<std::int64_t, const Record*>> runs;  // by seed, and then by budget
  bool in_paper = false, in_sweep = false;

  // Longest first: its longest budget, and each shorter one at which more seeds finished than at the one
  // before. So a short run never cuts the others down, and a few longer runs never hide the rest.
  std::vector<std::int64_t> budgets() const;

  Series at(std::int64_t steps) const;
};

// The one budget at which to show these together: the longest that two of them reach. It gives way to a
// shorter one that is the protocol's own, or whose runs are only partly lengthened.
std::int64_t choose_budget(const std::vector<const Variant*>& variants);

// By task, then by method, both in the program's order, and then by settings. They point into `folder`.
std::vector<Variant> arrange(const ResultsFolder& folder);

// Those that a user means by "vdn" or "vdn gamma=0.9": any with just that label, or else all that fit it.
std::vector<const Variant*> labelled(const std::string& label, const std::vector<const Variant*>& among);

// Their labels in any world, each quoted for a shell if it needs to be.
std::string list_labels(const std::vector<const Variant*>& variants);

// "gamma = 0.5; width = 6, 8": the settings that are not at their defaults, or "".
std::string describe_changes(const std::vector<Series>& all);

}  // namespace ddma
