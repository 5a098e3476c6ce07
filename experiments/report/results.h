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

// One finished run.
struct RunResult {
  RunSettings settings;  // as stored
  std::filesystem::path folder;
  std::vector<CurvePoint> curve;  // up to the planned budget
  Sample visits;                  // for each cell, if the task is the corridor
};

// The seeds behind one curve.
struct Series {
  std::string label;
  std::vector<RunResult> runs;  // by seed; never empty
  std::int64_t steps;           // statistics stop here, at the length that the figure's runs share
  bool unfinished;              // whether a run is shorter than planned
  Yardsticks yardsticks;

  const RunSettings& settings() const { return runs[0].settings; }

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

  bool has_runs() const;
};

// Summaries of one run's evenly spaced returns.
double start_of(const Sample& returns);  // the mean over the first 1%
double end_of(const Sample& returns);    // the mean over the last 10%
double area_of(const Sample& returns);   // the area under the curve, divided by its length

// The summary of each run.
Sample per_seed(const std::vector<Sample>& returns, double (*summary)(const Sample&));

}  // namespace ddma
