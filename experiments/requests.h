// From what a user asks for to the runs that it needs.
#pragma once

#include "experiments/plan.h"

namespace ddma {

// The flags that remain in `flags`, over any --config file, with --map and --pretrained resolved.
Options gather_settings(Options flags);

struct Scope {
  std::uint64_t first_seed = 1;
  int seeds = 4;
  bool quick = false;
};

// The runs of these figures, or of all. A setting applies to the runs that have it.
Plan plan_reproduction(const Strings& figure_names, Options settings, const Scope& scope);

// Every combination of the flags that hold lists, such as --gamma 0.9,0.95.
Plan plan_sweep(Options settings, const Scope& scope);

// A shell command for each run of a plan, which needs nothing but the program.
Strings list_commands(const Plan& plan, const std::filesystem::path& folder);

// Every method on every task it fits, with those of the settings that it has.
std::vector<RunSettings> every_pair(const Options& settings);

}  // namespace ddma
