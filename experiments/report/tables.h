// Findings and scores as tables: rounded for reading, or as CSV.
#pragma once

#include "experiments/report/claims.h"
#include "experiments/report/scores.h"

namespace ddma {

using Table = std::vector<Strings>;  // the header comes first

Table final_returns_table(const std::vector<FinalReturn>& returns);
Table across_tasks_table(const AcrossTasks& across);

// The return and the task's measures, each as a mean with its 95% interval.
std::string describe_episodes(const std::vector<Episode>& episodes);

// "9 supported, 2 contradicted, 7 inconclusive", of the paper's own claims or of the charged ones.
std::string count_verdicts(const std::vector<Finding>& findings, bool charged);

std::string claims_csv(const std::vector<Finding>& findings);
std::string summary_csv(const std::vector<FinalReturn>& returns);

}  // namespace ddma
