// From the settings and seeds that a user names to the runs that they mean.
#pragma once

#include "experiments/run_settings.h"

namespace ddma {

struct Extent {
  std::uint64_t first_seed = 1;
  int seeds = 0;  // 0 for the fewest that give a verdict on the task
  bool quick = false;
};

struct WantedRun {
  RunSettings settings;
  std::string name;  // for its folder
  Strings needs;     // the tables that its record must have
};

// A value as it stands in a label or a folder's name. A long or awkward one is replaced by a short checksum.
std::string short_value(const std::string& value);

class Sweep {
 public:
  // A setting in `common` applies to the runs that have it.
  Sweep(const Catalogue& catalogue, Options common, const Extent& extent);

  // One method on one task, for each seed.
  void add(const std::string& task, const std::string& method, const std::string& needs);

  // Every combination of the flags that hold lists, such as --gamma 0.9,0.95. Returns a line for each method
  // and task that do not fit, which it skips.
  Strings add_combinations();

  // Each run once. Throws UsageError if none has one of the settings.
  std::vector<WantedRun> runs() const;

 private:
  using Point = std::vector<std::pair<std::string, std::string>>;  // env, algo, and then any other settings

  void add_seeds(const Point& point, const std::string& needs);

  const Catalogue& catalogue_;
  Options common_;
  Extent extent_;
  std::vector<WantedRun> runs_;
  std::map<std::string, std::size_t> places_;  // in `runs_`, by identity
};

}  // namespace ddma
