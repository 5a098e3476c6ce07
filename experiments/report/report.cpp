#include "experiments/report/report.h"

#include <algorithm>

#include "core/system.h"
#include "experiments/report/markup.h"
#include "experiments/report/page.h"

namespace ddma {

namespace {

constexpr const char* kBaselineFile = "baseline.txt";
const std::string kBaselineMark = "baseline = ";

// A report may have these and a later one not, as when a new seed diverges.
const std::map<std::string, Marks> kOptionalFiles = {{"measures.csv", {kMeasuresColumns}},
                                                     {"scores.csv", {kScoresColumns}},
                                                     {"profile.csv", {kProfileColumns}},
                                                     {"profile.svg", kPictureMarks}};

// Someone else's file of that name chooses nothing.
std::string remembered_baseline(const ResultsFolder& folder) {
  std::ifstream in(folder.path() / kBaselineFile);
  std::string line;
  std::getline(in, line);
  return line.starts_with(kBaselineMark) ? trim(line.substr(kBaselineMark.size())) : "";
}

// A table of curves only grows. If it would shrink, a record is lost, and it may be the last copy.
void keep_if_longer(ResultsFolder& folder, const std::string& name, const std::string& next) {
  const std::filesystem::path file = folder.path() / (name + ".csv");
  const std::string old = std::filesystem::exists(file) ? trim(read_text(file, std::uintmax_t{1} << 32)) : "";
  if (std::count(old.begin(), old.end(), '\n') < std::count(next.begin(), next.end(), '\n')) return;
  const std::string kept = name + "-before-" + checksum_text(old).substr(0, 6) + ".csv";
  replace_file(file, folder.path() / kept);
  folder.add_problem(file.string() + " had rows that no record has, and is kept as " + kept);
}

}  // namespace

Report::Report(const ResultsFolder& folder, const std::vector<Figure>& listed,
               const std::string& new_baseline)
    : variants(arrange(folder)),
      figures(gather_figures(variants, listed)),
      rankings(rank(variants)),
      baseline(new_baseline.empty() ? remembered_baseline(folder) : trim(new_baseline)),
      comparisons(baseline.empty() ? std::vector<Comparison>() : compare(variants, baseline)),
      scores(variants, rankings, trim(baseline.substr(0, baseline.find(',')))),
      cautions(short_runs(variants)) {
  if (!new_baseline.empty()) require_baselines(variants, baseline);
  for (const FigureRuns& runs : figures) {
    for (const Finding& finding : judge(runs)) findings.push_back(finding);
  }
  for (const Variant& variant : variants) {
    const std::string varied = trim(variant.blank.spelled(variant.blank.varied));
    for (const auto& [seed, by_budget] : variant.runs) {
      const Record& longest = *by_budget.rbegin()->second;
      const std::string which = varied.empty() ? "" : " (" + varied + ")";
      if (longest.has("divergence")) cautions.push_back(longest.divergence() + which);
      for (const std::string& line : longest.failed_pretrainings()) {
        failed_pretrainings.push_back(line + which);
      }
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
  if (const std::string rows = measures_rows(rankings); !rows.empty()) {
    all["measures.csv"] = kMeasuresColumns + ("\n" + rows);
  }
  if (!baseline.empty()) {
    all[kBaselineFile] = kBaselineMark + baseline + "\n";
    all["comparisons.csv"] = comparisons_csv(comparisons);
    all["comparisons.tex"] = comparisons_tex(ComparisonTables(comparisons));
  }
  if (!scores.tasks.empty()) {
    all["scores.csv"] = scores.csv();
    all["profile.csv"] = scores.profile_csv();
    all["profile.svg"] = scores.draw_profile();
  }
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
  const ComparisonTables compared(comparisons);
  for (const auto& [heading, table] : compared.tables) parts.push_back(heading + "\n" + text_table(table));
  if (!compared.left_out.empty()) parts.push_back(join(compared.left_out, "\n") + "\n");
  if (!cautions.empty()) parts.push_back(join(cautions, "\n") + "\n");
  if (!describe_changes(all).empty()) {
    parts.push_back(wrapped("Changed settings: " + describe_changes(all) + "."));
  }
  if (!findings.empty()) parts.push_back("The paper's claims: " + count_verdicts(findings, false) + ".\n");
  if (std::any_of(findings.begin(), findings.end(), [](const Finding& finding) { return finding.charged; })) {
    parts.back() += "Pre-training charged: " + count_verdicts(findings, true) + ".\n";
  }
  return join(parts, "\n");
}

// A view with no records beside it may be the only copy of its results, so there even ddma's own files stay.
void require_room_for_report(const ResultsFolder& folder, const std::vector<Figure>& figures,
                             bool new_baseline) {
  std::map<std::string, Marks> marks = {
      {"index.html", kPageMarks}, {"claims.csv", {kClaimsColumns}}, {"summary.csv", {kSummaryColumns}}};
  marks.insert(kOptionalFiles.begin(), kOptionalFiles.end());
  if (new_baseline || !remembered_baseline(folder).empty()) {
    marks.insert({{kBaselineFile, {kBaselineMark}},
                  {"comparisons.csv", {kComparisonsColumns}},
                  {"comparisons.tex", {kComparisonsTexMark}}});
  }
  for (const Figure& figure : figures) {
    marks[figure.name + ".csv"] = {figure.plot.columns};
    marks[figure.name + ".svg"] = kPictureMarks;
  }
  for (const auto& [name, own] : marks) {
    if (!folder.existed() && std::filesystem::exists(folder.path() / name)) {
      throw UsageError((folder.path() / name).string() +
                       " is in the way, and the folder has no records to rebuild it from. Move it away, or "
                       "write elsewhere");
    }
    require_replaceable(folder.path() / name, own);
  }
}

void write_report(ResultsFolder& folder, const Report& report) {
  std::vector<Figure> drawn;
  for (const FigureRuns& runs : report.figures) drawn.push_back(runs.figure);
  require_room_for_report(folder, drawn, !report.baseline.empty());
  const auto files = report.files();
  folder.save();
  for (const Figure& figure : drawn) {
    if (figure.plot.of_curves()) keep_if_longer(folder, figure.name, files.at(figure.name + ".csv"));
  }
  for (const auto& [name, text] : files) write_text(folder.path() / name, text);
  for (const auto& [name, marks] : kOptionalFiles) {
    if (!files.contains(name)) std::filesystem::remove(folder.path() / name);
  }
}

}  // namespace ddma
