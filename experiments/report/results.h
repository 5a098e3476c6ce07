// An experiment's stored runs, read and arranged by figure and curve.
#pragma once

#include "envs/grid.h"
#include "experiments/figures.h"
#include "experiments/plan.h"
#include "experiments/report/stats.h"

namespace ddma {

// The mean returns of the fixed policies.
struct Yardsticks {
  double random, still, scripted;

  bool operator==(const Yardsticks&) const = default;
};

// One finished run. Its curve stops at the planned budget.
struct RunResult : RunTables {
  RunSettings settings;  // as stored
  std::filesystem::path folder;
};

// The seeds behind one curve.
struct Series {
  std::string label;
  std::vector<RunResult> runs;  // by seed; never empty
  std::int64_t steps;           // statistics stop here, at the length that the figure's runs share
  bool unfinished;              // whether a run is shorter than planned
  Yardsticks yardsticks;

  const RunSettings& settings() const { return runs[0].settings; }

  // The steps that the x axes leave out.
  std::int64_t pretraining_steps() const { return runs[0].pretraining_steps; }

  // The label, with the method's name as the paper writes it.
  std::string title() const;

  // For each seed, its returns up to `steps`.
  std::vector<Sample> returns() const;

  // The corridor's map. Throws UsageError for any other task.
  const Grid& grid() const;
};

struct FigureResults {
  std::string name, title;
  Figure::Kind kind;
  std::vector<Series> series;  // in the plan's order, without those of which no run can be read

  bool is_sweep() const { return find_named(figures(), name) == nullptr; }
};

struct Results {
  std::vector<FigureResults> figures;  // the paper's in its order, then sweeps
  Strings problems;                    // runs that are left out, or shorter than planned
  Strings failed_pretrainings;

  static Results load(const std::filesystem::path& folder, const Plan& plan);

  std::vector<const Series*> all_series() const;  // figure by figure
  bool has_runs() const { return !all_series().empty(); }
};

}  // namespace ddma
