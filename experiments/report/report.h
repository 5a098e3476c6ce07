// Turning a folder's records into figures, verdicts and a page. Nothing here trains.
#pragma once

#include "core/files.h"
#include "experiments/report/claims.h"
#include "experiments/report/comparisons.h"
#include "experiments/report/scores.h"

namespace ddma {

// Its parts point into each other and into the folder, so it stays where it is made.
struct Report {
  // Throws UsageError for a new baseline that is unknown or ambiguous. Without one, the folder's stands.
  Report(const ResultsFolder& folder, const std::vector<Figure>& listed,
         const std::string& new_baseline = "");
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;

  std::vector<Variant> variants;
  std::vector<FigureRuns> figures;
  std::vector<Finding> findings;
  std::vector<Ranking> rankings;
  std::string baseline;  // as the user gave it, or ""
  std::vector<Comparison> comparisons;
  Scores scores;
  Strings cautions;  // runs that diverged or are short
  Strings failed_pretrainings;

  // The text of each file, by name.
  std::map<std::string, std::string> files() const;

  // For the terminal.
  std::string text() const;
};

// Throws UsageError if a report with these figures would replace a file that ddma did not write.
void require_room_for_report(const ResultsFolder& folder, const std::vector<Figure>& figures,
                             bool new_baseline = false);

// Saves the folder and writes the report's files, or else refuses and writes nothing.
void write_report(ResultsFolder& folder, const Report& report);

}  // namespace ddma
