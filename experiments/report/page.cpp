#include "experiments/report/page.h"

#include <set>

#include "experiments/report/animation.h"
#include "experiments/report/markup.h"
#include "experiments/report/tables.h"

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
.supported, .contradicted, .inconclusive { padding: 1px 7px; border-radius: 4px; background: #e4e4e4 }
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
    rows += element("tr", {},
                    element("td", {}, element("a", {{"href", "#" + f.figure}}, escaped(f.figure))) +
                        element("td", {}, escaped(f.claim) + text_in("small", f.measure)) +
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

Strings advantages_of_ddma(const Results& results) {
  Strings notes, costs;
  int own = 0, theirs = 0;  // the training phases over which ε falls
  for (const Series* series : results.all_series()) {
    const RunSettings& s = series->settings();
    if (series->pretraining_steps() > 0) {
      add_once(costs, with_commas(series->pretraining_steps()) + " steps in " + s.task->name);
    }
    if (s.learner.base == Rule::kMapg) (s.pretraining ? own : theirs) = s.learner.rule.epsilon.length;
  }
  if (!costs.empty()) notes.push_back("Its pre-training is not on the x axes: " + join(costs, ", ") + ".");
  if (own > 0 && own < theirs) {
    notes.push_back("In the corridor its ε falls " + to_text(static_cast<float>(1.0 * theirs / own)) +
                    " times faster than MAPG's: over " + with_commas(own) + " training phases, against " +
                    with_commas(theirs) + ".");
  }
  return notes;
}

std::string describe_settings(const Results& results) {
  // A pre-training is shown by its checksum.
  const Strings shown_elsewhere = {"env", "algo", "seed", "steps", "pretrained"};
  std::map<std::string, Strings> changed;
  for (const Series* series : results.all_series()) {
    for (const Setting& s : series->settings().declared) {
      if (s.value != s.default_value && !contains(shown_elsewhere, s.name)) {
        add_once(changed[s.name], s.value);
      }
    }
  }
  Strings lines;
  for (const auto& [name, values] : changed) lines.push_back(name + " = " + join(values, ", "));
  return lines.empty() ? "The runs use the paper's protocol. Their budgets are under Final returns."
                       : "Settings that differ from the defaults: " + join(lines, "; ") + ".";
}

std::string scores_section(const Results& results) {
  std::string html = text_in("h2", "Final returns") +
                     text_in("p",
                             "The mean return in the last 10% of training, beside three fixed "
                             "policies. The scripted one is good, but is no upper bound.") +
                     html_table(final_returns_table(final_returns(results)));
  const AcrossTasks across = across_tasks(results);
  if (across.rows.empty()) return html;
  return html + text_in("h2", "Across tasks") +
         text_in("p", "Final returns on " + join(across.tasks, ", ") +
                          ", scaled from 0 for the random policy to 1 for the "
                          "scripted one. The 95% intervals are from a stratified bootstrap, and are too "
                          "narrow with few seeds.") +
         html_table(across_tasks_table(across));
}

std::string figures_section(const Results& results, const std::map<std::string, std::string>& pictures) {
  std::string html;
  for (const FigureResults& figure : results.figures) {
    const bool drawn = pictures.contains(figure.name);
    html += element(
        "figure", {{"id", figure.name}},
        drawn ? pictures.at(figure.name) : text_in("p", figure.title + ". None of its runs can be read."));
  }
  return text_in("h2", "Figures") + element("div", {{"class", "figures"}}, html);
}

std::string episodes_section(const Results& results) {
  std::string html;
  std::set<const Task*> shown;
  for (const Series* series : results.all_series()) {
    if (!shown.insert(series->settings().task).second) continue;
    const StoredPolicy policy(series->runs[0].folder);
    const RunSettings& settings = policy.settings();
    const std::string title =
        series->title() + " on " + settings.task->name + ", seed " + to_text(settings.seed);
    html += element("figure", {},
                    animate_episode(*settings.env, greedy_policy(policy.learner()), &policy.learner(),
                                    evaluation_rng(1), title));
  }
  return text_in("h2", "One episode of each task") + element("div", {{"class", "episodes"}}, html);
}

}  // namespace

std::string report_page(const Results& results, const std::vector<Finding>& findings,
                        const std::map<std::string, std::string>& pictures) {
  std::string html = kHead + text_in("h1", "DDMA report");
  if (results.has_runs()) html += text_in("p", describe_settings(results));
  html += list_section("Runs that are missing, damaged or short", results.problems, {{"class", "problems"}});
  html += claims_section(
      findings, false, "The paper's claims",
      "A claim must hold against every rival. The effect is the difference from the rival least "
      "favourable to the claim, with Welch's interval over seeds. The rules are in docs/claims.md.");
  html += list_section("What favours DDMA", advantages_of_ddma(results));
  html += claims_section(
      findings, true, "With pre-training charged",
      "The paper does not claim these. DDMA's curve is moved right by its pre-training steps, during "
      "which it scores as the random policy, and is cut at the same budget.");
  html += list_section("Failed pre-trainings", results.failed_pretrainings);
  if (results.has_runs()) {
    html += scores_section(results) + figures_section(results, pictures) + episodes_section(results);
  }
  return html + "</html>\n";
}

}  // namespace ddma
