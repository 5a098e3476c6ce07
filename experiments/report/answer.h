// What a page says first: the verdicts in plain words, how far to trust them, and one chart of them all.
#pragma once

#include "experiments/report/report.h"

namespace ddma {

// A count of each verdict, and then a sentence for each kind.
Strings state_verdicts(const std::vector<Finding>& findings);

// A sentence each for short budgets, for fewer seeds than were planned, and for changed settings.
Strings state_limits(const Report& report);

// "4 of 100 seeds", or "" if it has all that were planned.
std::string seeds_so_far(const FigureRuns& runs);

// HTML: a row for each of the paper's own claims, or of the charged ones.
std::string chart_claims(const std::vector<Finding>& findings, bool charged);

}  // namespace ddma
