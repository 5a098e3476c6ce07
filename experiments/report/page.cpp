#include "experiments/report/page.h"

#include <set>

#include "experiments/report/animation.h"
#include "experiments/report/answer.h"
#include "experiments/report/inspection.h"

namespace ddma {
namespace {

constexpr const char* kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>DDMA report</title>
<style>
body { font: 16px/1.45 system-ui, sans-serif; color: #222; background: white; max-width: 1120px; margin: 1.5em auto; padding: 0 12px }
h2 { margin-top: 1.6em }
h3 { font-size: 1em; margin-bottom: 0.3em }
p, li { max-width: 52em; overflow-wrap: anywhere }
a { color: inherit }
small { color: #595959 }
p small { display: block }
.table { overflow-x: auto }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; padding: 4px 14px 4px 0; border-bottom: 1px solid #ddd }
.supported, .contradicted, .negligible, .inconclusive { font-size: 14px; text-align: center; padding: 1px 7px; border-radius: 4px; background: #e4e4e4 }
.supported { background: #0072b2; color: white }
.contradicted { background: #b84a00; color: white }
.negligible { background: #f3d68a }
.lead p:first-child { font-size: 1.25em; font-weight: bold }
.limits { border-left: 4px solid #b84a00; padding-left: 1em }
summary { font-weight: bold; margin-top: 1em }
.beside, .episodes { display: grid; gap: 0 2em; grid-template-columns: repeat(auto-fill, minmax(min(100%, 440px), 1fr)) }
.beside { border-top: 1px solid #ddd; margin-top: 1.5em; padding-top: 1em }
.episodes { grid-template-columns: repeat(auto-fill, minmax(min(100%, 340px), 1fr)) }
figure { margin: 0 }
figure > svg { width: 100%; max-width: 640px; height: auto }
.chart { display: grid; grid-template-columns: 26em 1fr 7.2em; gap: 0 1em; align-items: center; margin-top: 1em; font-size: 15px }
.track { position: relative; height: 26px }
.track * { position: absolute; top: 0; height: 100%; box-sizing: border-box }
.track b { font-weight: normal; transform: translateX(-50%) }
.claimed { background: #e1eff8 }
.margins { border: dashed #888; border-width: 0 1px }
.zero { border-left: 1px solid #222 }
.interval { top: 12px; height: 3px; background: #222 }
.mean { top: 9px; height: 9px; border: 4.5px solid #222; border-radius: 50%; margin-left: -4.5px }
@media (max-width: 760px) {
  th, td { font-size: 11.5px; padding-right: 5px }
  .chart { grid-template-columns: 1fr 7.2em }
  .chart > :nth-child(3n + 1) { grid-column: 1 / -1; margin-top: 8px }
}
</style>
)";

constexpr const char* kAboutPaper =
    "The paper is “DDMA: Discrepancy-Driven Multi-Agent Reinforcement Learning”. Its method first trains "
    "each agent alone, and then has the team explore where the agents affect each other.";
constexpr const char* kAboutReturns =
    "A return is the total reward that a team collects in one episode; higher is better. A seed is one "
    "independent training. Teams that act at random, stand still or follow a script give the scale.";
constexpr const char* kAboutChart =
    "Each bar is the 95% interval of a claim's effect, such as a lead in return over the rival that is worst "
    "for the claim. Support needs all of the bar in the blue, enough seeds and a full budget. The dashes are "
    "one margin from 0: the smallest effect that matters, or the claim's own bound. The rules are in "
    "docs/claims.md.";
constexpr const char* kAboutComparisons =
    "Each method's return minus the baseline's, over the last 10% of training (end) and over all of it "
    "(area). Holm's p allows for the number of rows, and the intervals do not. P(better) is the chance that "
    "one run beats one of the baseline's. The last column is the verdict on “it is higher than the "
    "baseline”.";
constexpr const char* kAboutScores =
    "A score is a run's final return, from 0 for the random team to 1 for the scripted one. The "
    "interquartile mean is that of the middle half of the scores, and the optimality gap is their mean "
    "shortfall from 1. A method has no score where a seed diverged. The 95% intervals are too narrow with "
    "few seeds.";

using Files = std::map<std::string, std::string>;

std::string each_in(const char* tag, const Strings& texts) {
  std::string html;
  for (const std::string& text : texts) html += text_in(tag, text);
  return html;
}

// Nothing if there is no content.
std::string block(const char* kind, const std::string& content) {
  return content.empty() ? "" : element("div", {{"class", kind}}, content);
}

// Likewise. A long list starts folded.
std::string list_section(const std::string& heading, const Strings& items) {
  if (items.empty()) return "";
  return element("details", items.size() <= 5 ? Attributes{{"open", ""}} : Attributes(),
                 text_in("summary", heading + " (" + to_text(items.size()) + ")") +
                     element("ul", {}, each_in("li", items)));
}

std::string html_table(const Table& table) {
  std::string rows;
  for (const Strings& cells : table) rows += element("tr", {}, each_in(rows.empty() ? "th" : "td", cells));
  return block("table", element("table", {}, rows));
}

std::string describe_finding(const Finding& f) {
  const char* const verdict = verdict_name(f.verdict);
  const std::string effect = !f.effect               ? ""
                             : f.comparisons.empty() ? ", " + f.effect->text()
                                                     : ". Difference from " + join(f.comparisons, "; ");
  const std::string deciding = f.comparisons.size() > 1 ? " Worst for the claim: " + f.against + "." : "";
  return element(
      "p", {},
      text_in("span", verdict, {{"class", verdict}}) + text_in("b", f.text()) +
          text_in("small", std::string("Measure: ") + f.claim->quantity.name + effect + "." + deciding +
                               " Seeds: " + to_text(f.seeds) + ". Reason: " + f.reason + "."));
}

// Beside a figure: its task and methods in words, its claims, and what else a reader should know.
std::string figure_section(const FigureRuns& runs, const Report& report, const Files& files) {
  const Task& task = *runs.series[0].settings->task;
  Strings about = {"In " + runs.figure.task + ", " + task.summary + "."}, remarks;
  if (!seeds_so_far(runs).empty()) {
    remarks.push_back("These verdicts are provisional: " + seeds_so_far(runs) + ".");
  }
  for (const Series& series : runs.series) {
    add_once(about, series.settings->method->title + ": " + series.settings->method->summary + ".");
    if (series.pretraining_steps() == 0 || !runs.figure.plot.of_curves()) continue;
    add_once(remarks, "The x axis leaves out pre-training: " + with_commas(series.pretraining_steps()) +
                          " steps in " + task.name + ".");
  }
  if (runs.figure.remark != nullptr) remarks.push_back(runs.figure.remark(runs));
  std::string words = element("p", {}, text_in("small", join(about, " ")));
  for (const Finding& finding : report.findings) {
    if (finding.runs == &runs) words += describe_finding(finding);
  }
  return block("beside", element("figure", {{"id", runs.figure.name}}, files.at(runs.figure.name + ".svg")) +
                             element("div", {}, words + text_in("p", join(remarks, " "))));
}

std::string tables_section(const Report& report, const Files& files) {
  std::string html = text_in("h2", "Final returns");
  for (const Ranking& ranking : report.rankings) {
    html += text_in("h3", ranking.heading()) + html_table(ranking.table());
  }
  if (report.baseline.empty()) {
    html += text_in("p", "A rank is no test of a difference; `ddma report DIR --baseline ALGO` makes those.");
  } else {
    const ComparisonTables compared(report.comparisons);
    html += text_in("h2", "Against the baseline, " + report.baseline) + text_in("p", kAboutComparisons);
    for (const auto& [heading, table] : compared.tables) html += text_in("h3", heading) + html_table(table);
    html += each_in("p", compared.left_out);
  }
  const Scores& scores = report.scores;
  if (scores.tasks.empty()) return html;
  const std::string words = text_in("p", "The tasks: " + join(scores.tasks, "; ") + ".") +
                            html_table(scores.table()) + element("p", {}, each_in("small", scores.left_out));
  return html + text_in("h2", "Across tasks") + text_in("p", kAboutScores) +
         block("beside", element("figure", {}, files.at("profile.svg")) + element("div", {}, words));
}

// Of the first run that has one.
std::string inspection_section(const Report& report) {
  for (const Variant& variant : report.variants) {
    for (const Record* run : variant.at(variant.budgets()[0]).with("inspection")) {
      return text_in("h2", "Inside one run") +
             block("table", draw_inspection(run->tables.at("inspection"), run->settings, 0));
    }
  }
  return "";
}

std::string episodes_section(const Report& report) {
  std::string html;
  std::set<const Task*> shown;
  for (const Variant& variant : report.variants) {
    const Series series = variant.at(variant.budgets()[0]);
    const std::vector<const Record*> filmed = series.with("episode");
    if (filmed.empty() || !shown.insert(series.settings->task).second) continue;
    const RunSettings& s = filmed[0]->settings;
    const std::string title = series.title() + " on " + s.task->name + ", seed " + to_text(s.seed);
    html += element("figure", {}, animate(*filmed[0]->film(), title, s.recipe.signal));
  }
  return html.empty() ? "" : text_in("h2", "One episode of each task") + block("episodes", html);
}

}  // namespace

// Whoever swept asked a question of their own, so its tables go before the paper's claims.
std::string report_page(const Report& report, const Files& files) {
  std::string listed, swept;
  for (const FigureRuns& runs : report.figures) {
    (runs.figure.methods.empty() ? swept : listed) += figure_section(runs, report, files);
  }
  const std::string verdicts =
      report.findings.empty()
          ? ""
          : text_in("p", kAboutPaper) + block("lead", each_in("p", state_verdicts(report.findings)));
  const std::string limits =
      block("limits", each_in("p", state_limits(report)) +
                          list_section("Runs that diverged or are short", report.cautions));
  const std::string chart = verdicts.empty()
                                ? ""
                                : chart_claims(report.findings, false) + chart_claims(report.findings, true) +
                                      element("p", {}, text_in("small", kAboutChart));
  const std::string returns = text_in("p", kAboutReturns), tables = tables_section(report, files);
  const std::string paper = listed.empty() ? "" : text_in("h2", "The paper's claims and figures");
  return kHead + text_in("h1", "DDMA report") +
         (swept.empty() ? verdicts + limits + chart + paper + returns + listed + tables
                        : limits + returns + tables + text_in("h2", "Learning curves") + swept + paper +
                              verdicts + chart + listed) +
         inspection_section(report) + episodes_section(report) +
         list_section("Failed pre-trainings", report.failed_pretrainings) + "</html>\n";
}

}  // namespace ddma
