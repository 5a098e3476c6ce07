#include "experiments/report/report.h"

#include <algorithm>

#include "core/files.h"
#include "experiments/report/page.h"
#include "experiments/report/plots.h"
#include "experiments/report/tables.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

Plot plot(const FigureResults& figure) {
  switch (figure.kind) {
    case Figure::Kind::kVisits:
      return plot_visits(figure);
    case Figure::Kind::kRoutes:
      return plot_routes(figure);
    case Figure::Kind::kInteraction:
      return plot_interaction(figure);
    case Figure::Kind::kCurves:
      break;
  }
  return plot_curves(figure);
}

// Returns the pictures by name. The files of a figure without runs stay as they are.
std::map<std::string, std::string> write_figures(const fs::path& folder, const Results& results) {
  std::map<std::string, std::string> pictures;
  for (const FigureResults& figure : results.figures) {
    if (figure.series.empty()) continue;
    const Plot files = plot(figure);
    write_text(folder / (figure.name + ".csv"), files.csv);
    write_text(folder / (figure.name + ".svg"), files.svg);
    pictures[figure.name] = files.svg;
  }
  return pictures;
}

}  // namespace

void write_figure(const fs::path& folder, const Plan& plan, const std::string& figure) {
  Plan part = plan;
  std::erase_if(part.rows, [&](const PlanRow& row) { return row.figure != figure; });
  write_figures(folder, Results::load(folder, part));
}

ReportSummary write_report(const fs::path& folder, const Plan& plan) {
  const Results results = Results::load(folder, plan);
  std::vector<Finding> findings;
  for (const FigureResults& figure : results.figures) {
    for (const Finding& finding : judge(figure)) findings.push_back(finding);
  }
  const std::vector<FinalReturn> returns = final_returns(results);

  // A published folder holds a report but no runs, and that report must survive.
  const auto write = [&](const char* name, const std::string& text) {
    if (results.has_runs() || !fs::exists(folder / name)) write_text(folder / name, text);
  };
  write("index.html", report_page(results, findings, write_figures(folder, results)));
  write("claims.csv", claims_csv(findings));
  write("summary.csv", summary_csv(returns));
  if (!results.has_runs()) return {"No run can be read, so no file was replaced.\n", results.problems};

  std::string text = text_table(final_returns_table(returns));
  if (!findings.empty()) text += "\nThe paper's claims: " + count_verdicts(findings, false) + ".\n";
  if (std::any_of(findings.begin(), findings.end(), [](const Finding& finding) { return finding.charged; })) {
    text += "With pre-training charged: " + count_verdicts(findings, true) + ".\n";
  }
  return {text, results.problems};
}

}  // namespace ddma
