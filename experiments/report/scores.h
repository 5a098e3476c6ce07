// How well each method ends across tasks, from 0 for a random team to 1 for the scripted one.
#pragma once

#include "experiments/report/summary.h"

namespace ddma {

inline constexpr const char* kScoresColumns = "algo,measure,value,low,high,against,tasks,lacks";
inline constexpr const char* kProfileColumns = "algo,score,share_above,low,high";

struct Scores {
  struct Row {
    const Method* method;
    std::string varied;  // the changed settings that tell it from others
    bool is_baseline = false;
    std::map<std::size_t, Sample> by_task{};
    Strings lacks{};  // if there are any, it has no estimates
    Estimate mean = kNoEstimate, gap = kNoEstimate, improvement = kNoEstimate;
    std::vector<Estimate> profile{};  // at each threshold
  };

  // There are no tasks unless some method has two.
  Scores(const std::vector<Variant>& variants, const std::vector<Ranking>& rankings,
         const std::string& baseline);

  Strings tasks;  // each with its budget
  std::vector<Row> rows;
  std::size_t reference =
      0;  // the row that the others may improve on: the baseline, or else the first with estimates
  Sample thresholds;
  Strings left_out;  // a sentence for each method or task that is

  Table table() const;
  std::string csv() const;
  std::string profile_csv() const;
  std::string draw_profile() const;
};

}  // namespace ddma
