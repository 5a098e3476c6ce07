// Each method against the baselines that the user chose. docs/comparing.md describes the files.
#pragma once

#include "experiments/report/results.h"
#include "experiments/report/verdicts.h"

namespace ddma {

// Of one measure, in one world, at one budget.
struct Comparison {
  Series own;
  std::optional<Series> baseline;
  const char* measure;
  std::string obstacle;  // why there are no numbers, or ""
  Estimate difference = kNoEstimate, improvement = kNoEstimate;
  double p = NAN, holm = NAN, margin = NAN;
  Verdict higher = Verdict::kInconclusive, level = Verdict::kInconclusive;
};

// Throws UsageError unless each label means its own variant in some world, and no more than one in any.
void require_baselines(const std::vector<Variant>& variants, const std::string& labels);

// By baseline, task, world and budget. The labels are joined by commas. They point into `variants`.
std::vector<Comparison> compare(const std::vector<Variant>& variants, const std::string& labels);

// For reading: a table under each heading, and a sentence for each comparison that could not be made.
struct ComparisonTables {
  explicit ComparisonTables(const std::vector<Comparison>& comparisons);

  std::vector<std::pair<std::string, Table>> tables;
  Strings left_out;
};

inline constexpr const char* kComparisonsColumns =
    "task,steps,algo,baseline,measure,seeds,baseline_seeds,difference,low,high,p,p_holm,improvement,"
    "improvement_low,improvement_high,not_compared";
std::string comparisons_csv(const std::vector<Comparison>& comparisons);

inline constexpr const char* kComparisonsTexMark = "% Written by ddma report.";
std::string comparisons_tex(const ComparisonTables& shown);

}  // namespace ddma
