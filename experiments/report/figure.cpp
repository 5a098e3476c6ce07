#include "experiments/report/figure.h"

#include <algorithm>

#include "experiments/report/curve_plot.h"

namespace ddma {
namespace {

// A comparison is drawn once a rival has runs, since its subject alone may be there for another figure.
std::optional<FigureRuns> gather_listed(const std::vector<Variant>& variants, const Figure& figure) {
  FigureRuns runs = {figure, {}, {}};
  for (const std::string& method : figure.methods) {
    for (const Variant& variant : variants) {
      const RunSettings& s = *variant.blank.settings;
      if (variant.in_paper && s.task->name == figure.task && s.method->name == method) {
        runs.variants.push_back(&variant);
      }
    }
  }
  if (runs.variants.empty()) return std::nullopt;
  const std::int64_t budget = choose_budget(runs.variants);
  for (const Variant* variant : runs.variants) {
    Series series = variant->at(budget);
    series.varied.clear();
    const bool drawn = figure.plot.of_curves() ? !series.curves().empty() || !series.diverged.empty()
                                               : !series.with(figure.plot.needs).empty();
    if (drawn) runs.series.push_back(series);
  }
  const bool only_subject = runs.variants.back()->blank.settings->method->name == figure.methods[0];
  if (runs.series.empty() || (only_subject && figure.methods.size() > 1)) return std::nullopt;
  return runs;
}

}  // namespace

const Series* FigureRuns::of_method(const std::string& name) const {
  const auto found =
      std::find_if(series.begin(), series.end(), [&](const Series& s) { return s.label() == name; });
  return found != series.end() ? &*found : nullptr;
}

Strings FigureRuns::footnotes(const Strings& how_to_read) const {
  if (!style.footnotes) return {};
  Strings lines;
  const std::string changes = describe_changes(series);
  if (!changes.empty()) lines.push_back("Changed settings: " + changes + ".");
  for (const Series& s : series) {
    if (!s.diverged.empty()) lines.push_back(s.divergence() + ", which are not drawn.");
  }
  for (const Variant* variant : figure.methods.empty() ? std::vector<const Variant*>() : variants) {
    const std::size_t drawn = variant->at(series[0].steps).runs.size(), all = variant->runs.size();
    if (2 * drawn >= all || !variant->at(series[0].steps).diverged.empty()) continue;
    lines.push_back(variant->blank.settings->method->title + " has " + to_text(all - drawn) +
                    " more seeds at other budgets.");
  }
  lines.insert(lines.end(), how_to_read.begin(), how_to_read.end());
  return lines;
}

std::vector<FigureRuns> gather_figures(const std::vector<Variant>& variants,
                                       const std::vector<Figure>& figures) {
  std::vector<FigureRuns> all;
  for (const Figure& figure : figures) {
    if (std::optional<FigureRuns> runs = gather_listed(variants, figure)) all.push_back(std::move(*runs));
  }
  Strings swept;
  for (const Variant& variant : variants) {
    if (variant.in_sweep) add_once(swept, variant.blank.settings->task->name);
  }
  for (const std::string& task : swept) {
    FigureRuns& runs = all.emplace_back(FigureRuns{sweep_figure(task), {}, {}});
    for (const Variant& variant : variants) {
      if (variant.blank.settings->task->name != task) continue;
      runs.variants.push_back(&variant);
      for (const std::int64_t steps : variant.budgets()) runs.series.push_back(variant.at(steps));
    }
  }
  return all;
}

}  // namespace ddma
