#include "experiments/report/report.h"

#include <algorithm>

#include "experiments/report/markup.h"
#include "experiments/report/page.h"

namespace ddma {

Report::Report(const ResultsFolder& folder, const std::vector<Figure>& listed)
    : variants(arrange(folder)),
      figures(gather_figures(variants, listed)),
      rankings(rank(variants)),
      cautions(short_runs(variants)) {
  for (const FigureRuns& runs : figures) {
    for (const Finding& finding : judge(runs)) findings.push_back(finding);
  }
  for (const Variant& variant : variants) {
    for (const auto& [seed, by_budget] : variant.runs) {
      const Record& longest = *by_budget.rbegin()->second;
      const std::string which = variant.blank.varied.empty() ? "" : " (" + trim(variant.blank.varied) + ")";
      if (longest.has("divergence")) cautions.push_back(longest.divergence() + which);
      for (const std::string& line : longest.failed_pretrainings())
        failed_pretrainings.push_back(line + which);
    }
  }
}

std::map<std::string, std::string> Report::files() const {
  std::map<std::string, std::string> all;
  if (variants.empty()) return all;
  for (const FigureRuns& runs : figures) {
    const Figure& figure = runs.figure;
    all[figure.name + ".csv"] = figure.plot.columns + ("\n" + figure.plot.rows(runs));
    all[figure.name + ".svg"] = figure.plot.draw(runs);
  }
  all["claims.csv"] = claims_csv(findings);
  all["summary.csv"] = summary_csv(rankings);
  all["index.html"] = report_page(*this, all);
  return all;
}

std::string Report::text() const {
  if (variants.empty()) return "No run has finished yet.\n";
  Strings parts;
  std::vector<Series> all;
  for (const Ranking& ranking : rankings) {
    parts.push_back(ranking.heading() + "\n" + text_table(ranking.table()));
    for (const Ranking::Row& row : ranking.rows) all.push_back(row.series);
  }
  if (!cautions.empty()) parts.push_back(join(cautions, "\n") + "\n");
  if (!describe_changes(all).empty())
    parts.push_back(wrapped("Changed settings: " + describe_changes(all) + "."));
  if (!findings.empty()) parts.push_back("The paper's claims: " + count_verdicts(findings, false) + ".\n");
  if (std::any_of(findings.begin(), findings.end(), [](const Finding& finding) { return finding.charged; })) {
    parts.back() += "Pre-training charged: " + count_verdicts(findings, true) + ".\n";
  }
  return join(parts, "\n");
}

// A view with no records beside it may be the only copy of its results, so there even ddma's own files stay.
void require_room_for_report(const ResultsFolder& folder, const std::vector<Figure>& figures) {
  std::map<std::string, Marks> marks = {
      {"index.html", kPageMarks}, {"claims.csv", {kClaimsColumns}}, {"summary.csv", {kSummaryColumns}}};
  for (const Figure& figure : figures) {
    marks[figure.name + ".csv"] = {figure.plot.columns};
    marks[figure.name + ".svg"] = kPictureMarks;
  }
  for (const auto& [name, own] : marks) {
    if (!folder.existed() && std::filesystem::exists(folder.path() / name))
      refuse_to_replace(folder.path() / name);
    require_replaceable(folder.path() / name, own);
  }
}

void write_report(ResultsFolder& folder, const Report& report) {
  std::vector<Figure> drawn;
  for (const FigureRuns& runs : report.figures) drawn.push_back(runs.figure);
  require_room_for_report(folder, drawn);
  const auto files = report.files();
  folder.save();
  for (const auto& [name, text] : files) write_text(folder.path() / name, text);
}

}  // namespace ddma
