// A picture of what one agent makes of each place: a row for each survey, with a map of each probe, the true
// conflicts if they are known, and the preferences at one cell.
#pragma once

#include "experiments/report/markup.h"
#include "experiments/run_settings.h"

namespace ddma {

inline const Marks kInspectionMarks = {kPictureMarks[0], "<desc>ddma inspect</desc>"};

// `table` is from `inspect`. `cell` is "row,col", or "" for the cell where the first probe is largest, among
// the conflicts if there are any. Throws UsageError for a cell that is not in it.
std::string draw_inspection(const std::string& table, const RunSettings& settings, int agent,
                            std::string cell = "");

}  // namespace ddma
