// Turning a folder's records into figures, verdicts and a page. Nothing here trains.
#pragma once

#include "core/files.h"
#include "experiments/report/claims.h"
#include "experiments/report/summary.h"

namespace ddma {

// Its parts point into each other and into the folder, so it stays where it is made.
struct Report {
  Report(const ResultsFolder& folder, const std::vector<Figure>& listed);
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;

  std::vector<Variant> variants;
  std::vector<FigureRuns> figures;
  std::vector<Finding> findings;
  std::vector<Ranking> rankings;
  Strings cautions;  // runs that diverged or are short
  Strings failed_pretrainings;

  // The text of each file, by name.
  std::map<std::string, std::string> files() const;

  // For the terminal.
  std::string text() const;
};

// Throws UsageError if a report with these figures would replace a file that ddma did not write.
void require_room_for_report(const ResultsFolder& folder, const std::vector<Figure>& figures);

// Saves the folder and writes the report's files, or else refuses and writes nothing.
void write_report(ResultsFolder& folder, const Report& report);

}  // namespace ddma
