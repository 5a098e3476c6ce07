// Turning an experiment's stored runs into figures, verdicts and a page. Nothing here trains.
#pragma once

#include "experiments/plan.h"

namespace ddma {

// Writes <figure>.csv and <figure>.svg from those of its runs that are there.
void write_figure(const std::filesystem::path& folder, const Plan& plan, const std::string& figure);

struct ReportSummary {
  std::string text;  // for the terminal: the table of final returns, and the count of verdicts
  Strings problems;  // one line for each run that is missing, damaged or shorter than planned
};

// Writes every figure, claims.csv, summary.csv and index.html.
ReportSummary write_report(const std::filesystem::path& folder, const Plan& plan);

// The curves in the layout that marl-eval reads.
std::string marl_eval_json(const std::filesystem::path& folder, const Plan& plan);

}  // namespace ddma
