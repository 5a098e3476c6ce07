#include "experiments/report/answer.h"

#include <algorithm>

#include "experiments/report/markup.h"

namespace ddma {
namespace {

// "in the corridor task, “A”, “B”; in the defense task, “C”", of the paper's own claims.
std::string quote_claims(const std::vector<Finding>& findings, Verdict verdict) {
  std::map<std::string, Strings> by_task;
  for (const Finding& f : findings) {
    if (f.verdict == verdict && !f.charged) by_task[f.runs->figure.task].push_back("“" + f.claim->text + "”");
  }
  Strings parts;
  for (const auto& [task, claims] : by_task) {
    parts.push_back("in the " + task + " task, " + join(claims, ", "));
  }
  return join(parts, "; ");
}

// In percent of the chart's width. Claims differ in units, so each is measured in its own margins, on a
// scale that closes up towards the edges.
double across(double margins) { return 50 + 49 * margins / (3 + std::abs(margins)); }

std::string bar(const char* kind, double from, double to) {
  return element(
      "i", {{"class", kind}, {"style", "left:" + fixed(from, 1) + "%;width:" + fixed(to - from, 1) + "%"}});
}

std::string draw_effect(const Finding& f) {
  if (!f.effect || f.claim->test == Test::kEverySeed || f.margin == 0) return text_in("small", f.reason);
  const Test test = f.claim->test;
  const double from = test == Test::kHigher ? 50 : test == Test::kLevel ? across(-1) : 0;
  const double to = test == Test::kHigher ? 100 : test == Test::kLower ? 50 : across(1);
  const auto at = [&](double effect) { return across(std::clamp(effect / f.margin, -1e6, 1e6)); };
  return element("div", {{"class", "track"}, {"role", "img"}, {"title", f.effect->text()}},
                 bar("claimed", from, to) + bar("margins", across(-1), across(1)) + bar("zero", 50, 50) +
                     bar("interval", at(f.effect->low), at(f.effect->high)) +
                     bar("mean", at(f.effect->value), at(f.effect->value)));
}

}  // namespace

Strings state_verdicts(const std::vector<Finding>& findings) {
  const auto charged = std::count_if(findings.begin(), findings.end(), [](auto& f) { return f.charged; });
  Strings lines = {"These runs test " + to_text(std::ssize(findings) - charged) +
                   " of the paper's claims: " + count_verdicts(findings, false) + "."};
  for (const auto& [verdict, opening] :
       {std::pair(Verdict::kSupported, "The runs support these: "),
        std::pair(Verdict::kContradicted, "The runs contradict these: "),
        std::pair(Verdict::kNegligible,
                  "For these, any effect in the claimed direction is too small to matter: ")}) {
    const std::string quoted = quote_claims(findings, verdict);
    if (!quoted.empty()) lines.push_back(opening + quoted + ".");
  }
  if (!quote_claims(findings, Verdict::kInconclusive).empty()) {
    lines.emplace_back("An inconclusive claim is one that these runs do not settle either way.");
  }
  if (charged > 0) {
    lines.push_back(
        "The paper does not count the steps spent on pre-training. With those charged to the method, we "
        "judge " +
        to_text(charged) + " of the claims again: " + count_verdicts(findings, true) + ".");
  }
  return lines;
}

std::string seeds_so_far(const FigureRuns& runs) {
  const std::size_t planned = runs.figure.planned_seeds;
  std::size_t fewest = planned;
  for (const Series& s : runs.series) fewest = std::min(fewest, s.runs.size() + s.diverged.size());
  return fewest < planned ? to_text(fewest) + " of " + to_text(planned) + " seeds" : "";
}

Strings state_limits(const Report& report) {
  Strings previews, provisional, lines;
  std::vector<Series> judged;
  for (const FigureRuns& runs : report.figures) {
    for (const Series& s : runs.series) {
      if (s.steps >= s.full_budget()) continue;
      add_once(previews, with_commas(s.steps) + " of " + with_commas(s.full_budget()) + " steps in " +
                             runs.figure.task);
    }
    if (runs.figure.claims.empty()) continue;
    judged.insert(judged.end(), runs.series.begin(), runs.series.end());
    if (!seeds_so_far(runs).empty()) add_once(provisional, seeds_so_far(runs) + " in " + runs.figure.task);
  }
  if (!previews.empty()) {
    lines.push_back(
        "Runs that stop short of the full budget are only a preview: " + join(previews, "; ") +
        ". The full results for the paper are in results/published/paper of the ddma repository.");
  }
  if (!provisional.empty()) {
    lines.push_back("The verdicts are provisional where there are fewer seeds than were planned: " +
                    join(provisional, "; ") + ".");
  }
  const std::string changes = describe_changes(judged);
  if (!changes.empty()) lines.push_back("The verdicts are for runs with changed settings: " + changes + ".");
  return lines;
}

std::string chart_claims(const std::vector<Finding>& findings, bool charged) {
  std::string rows, axis;
  for (const Finding& f : findings) {
    if (f.charged != charged) continue;
    const Figure& figure = f.runs->figure;
    const char* const verdict = verdict_name(f.verdict);
    rows +=
        element("div", {},
                text_in("a", f.claim->text, {{"href", "#" + figure.name}}) + text_in("small", figure.task)) +
        draw_effect(f) + text_in("span", verdict, {{"class", verdict}});
  }
  for (const int margins : {-10, -1, 0, 1, 10}) {
    axis += text_in("b", to_text(margins), {{"style", "left:" + fixed(across(margins), 1) + "%"}});
  }
  return rows.empty()
             ? ""
             : element("div", {{"class", "chart"}},
                       text_in("small", charged ? "With pre-training charged" : "As the paper states them") +
                           element("div", {{"class", "track"}}, axis) + text_in("small", "margins") + rows);
}

}  // namespace ddma
