#include "experiments/report/page.h"

#include <set>

#include "experiments/report/animation.h"

namespace ddma {
namespace {

constexpr const char* kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>DDMA report</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: white; max-width: 1200px; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 1.6em }
p, li { max-width: 60em; overflow-wrap: anywhere }
.table { overflow-x: auto }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; padding: 4px 16px 4px 0; border-bottom: 1px solid #ddd }
small { display: block; color: #666 }
.supported, .contradicted, .negligible, .inconclusive { padding: 1px 7px; border-radius: 4px; background: #e4e4e4 }
.supported { background: #0072b2; color: white }
.contradicted { background: #b84a00; color: white }
.problems { border-left: 4px solid #b84a00; padding-left: 1em }
.figures, .episodes { display: grid; gap: 1.5em; grid-template-columns: repeat(auto-fill, minmax(min(100%, 520px), 1fr)) }
.episodes { grid-template-columns: repeat(auto-fill, minmax(min(100%, 380px), 1fr)) }
figure { margin: 0 }
figure > svg { max-width: 100%; height: auto }
</style>
)";

std::string text_in(const char* tag, const std::string& text) { return element(tag, {}, escaped(text)); }

// Nothing if there are no items.
std::string list_section(const std::string& heading, const Strings& items, const Attributes& style = {}) {
  std::string list;
  for (const std::string& item : items) list += text_in("li", item);
  return items.empty() ? "" : element("section", style, text_in("h2", heading) + element("ul", {}, list));
}

std::string table_row(const char* cell_tag, const Strings& cells) {
  std::string row;
  for (const std::string& cell : cells) row += text_in(cell_tag, cell);
  return element("tr", {}, row);
}

std::string table_of_rows(const std::string& rows) {
  return element("div", {{"class", "table"}}, element("table", {}, rows));
}

std::string html_table(const Table& table) {
  std::string rows;
  for (const Strings& cells : table) rows += table_row(rows.empty() ? "th" : "td", cells);
  return table_of_rows(rows);
}

std::string claims_section(const std::vector<Finding>& findings, bool charged, const std::string& heading,
                           const std::string& explanation) {
  std::string rows;
  for (const Finding& f : findings) {
    if (f.charged != charged) continue;
    const std::string effect =
        (f.effect ? f.effect->text() : "") + (f.against.empty() ? "" : " against " + f.against);
    const std::string all = f.comparisons.size() > 1 ? text_in("small", join(f.comparisons, "; ")) : "";
    const char* const verdict = verdict_name(f.verdict);
    rows += element(
        "tr", {},
        element("td", {}, element("a", {{"href", "#" + f.runs->figure.name}}, escaped(f.runs->figure.name))) +
            element("td", {}, escaped(f.text()) + text_in("small", f.claim->quantity.name)) +
            element("td", {}, element("span", {{"class", verdict}}, verdict)) +
            element("td", {}, escaped(effect) + all) + text_in("td", to_text(f.seeds)) +
            text_in("td", f.reason));
  }
  if (rows.empty()) return "";
  return text_in("h2", heading) +
         element("p", {}, text_in("b", count_verdicts(findings, charged) + ".") + escaped(explanation)) +
         table_of_rows(
             table_row("th", {"figure", "claim", "verdict", "effect [95% interval]", "seeds", "reason"}) +
             rows);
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
  return html.empty()
             ? ""
             : text_in("h2", "One episode of each task") + element("div", {{"class", "episodes"}}, html);
}

}  // namespace

std::string report_page(const Report& report, const std::map<std::string, std::string>& files) {
  std::string html = kHead + text_in("h1", "DDMA report"), pictures;
  Strings remarks;
  for (const FigureRuns& runs : report.figures) {
    pictures += element("figure", {{"id", runs.figure.name}}, files.at(runs.figure.name + ".svg"));
    for (const Series& series : runs.series) {
      if (series.pretraining_steps() == 0) continue;
      add_once(remarks, "The x axes leave out pre-training: " + with_commas(series.pretraining_steps()) +
                            " steps in " + series.settings->task->name + ".");
    }
    if (runs.figure.remark != nullptr && !runs.figure.remark(runs).empty())
      add_once(remarks, runs.figure.remark(runs));
  }
  html += list_section("Runs that diverged or are short", report.cautions, {{"class", "problems"}});
  html += claims_section(report.findings, false, "The paper's claims", " The rules are in docs/claims.md.");
  html += list_section("What favours pre-trained methods", remarks);
  html +=
      claims_section(report.findings, true, "With pre-training charged", " The paper does not claim these.");
  html += list_section("Failed pre-trainings", report.failed_pretrainings);
  html += text_in("h2", "Figures") + element("div", {{"class", "figures"}}, pictures) +
          text_in("h2", "Final returns");
  for (const Ranking& ranking : report.rankings)
    html += text_in("h3", ranking.heading()) + html_table(ranking.table());
  return html + episodes_section(report) + "</html>\n";
}

}  // namespace ddma
