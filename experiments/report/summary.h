// How well each method ends.
#pragma once

#include "experiments/report/results.h"

namespace ddma {

// The series of one world at one budget. Only these are ever ranked together.
struct Ranking {
  struct Row {
    Series series;
    std::optional<Estimate> end;  // none if a seed diverged: the survivors alone would flatter it
    int rank;                     // 0 without an end
  };

  std::vector<Row> rows;  // from best to worst, and then the diverged

  const Series& first() const { return rows[0].series; }

  // "corridor, 250,000 steps (random -0.3, still 0.0, scripted 30.0)"
  std::string heading() const;
  Table table() const;
};

// By task and world, and then from the longest budget down.
std::vector<Ranking> rank(const std::vector<Variant>& variants);

// A line for each run that is too short for every row of its variant.
Strings short_runs(const std::vector<Variant>& variants);

inline constexpr const char* kSummaryColumns =
    "task,rank,algo,seeds,steps,return,low,high,random,still,scripted";
std::string summary_csv(const std::vector<Ranking>& rankings);

// What each run's learner measured of itself, if anything.
inline constexpr const char* kMeasuresColumns = "task,steps,algo,seed,measure,value,changed_settings";
std::string measures_rows(const std::vector<Ranking>& rankings);

}  // namespace ddma
