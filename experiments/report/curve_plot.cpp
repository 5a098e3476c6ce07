#include "experiments/report/curve_plot.h"

#include <algorithm>

#include "experiments/report/line_chart.h"
#include "experiments/report/markup.h"

namespace ddma {
namespace {

constexpr std::size_t kMostPoints = 50, kMostSingleRuns = 24;  // more would hide the means

// The first value stays alone, since it shows the untrained policy.
Sample block_means(const Sample& values, std::size_t block) {
  Sample means = {values[0]};
  for (std::size_t i = 1; i < values.size(); i += block) {
    means.push_back(average(Sample(&values[i], values.data() + std::min(i + block, values.size()))));
  }
  return means;
}

LineChart::Line smoothed_line(const Series& series, const std::vector<Curve>& runs, std::size_t block,
                              bool with_budget) {
  const std::string title =
      series.title() + " (n = " + to_text(runs.size()) +
      (with_budget ? ", " + with_commas(series.steps) + " steps" : "") +
      (series.diverged.empty() ? ")" : ", " + to_text(series.diverged.size()) + " more diverged)");
  LineChart::Line line = {title, series.settings->method->colour, block_means(runs[0].steps, block), {}};
  for (const Curve& run : runs) line.faint.push_back(block_means(run.returns, block));
  for (std::size_t i = 0; i < line.xs.size(); ++i) {
    Sample across;
    for (const Sample& seed : line.faint) across.push_back(seed[i]);
    line.ys.push_back(estimate_mean(across));
  }
  return line;
}

// By value, with equal ones under one name. There are none unless every curve has the same.
std::map<double, Strings> reference_lines(const std::vector<Series>& all) {
  const std::optional<Yardsticks>& first = all[0].yardsticks;
  std::map<double, Strings> lines;
  if (first && std::all_of(all.begin(), all.end(), [&](const Series& s) { return s.yardsticks == first; })) {
    lines[first->random].emplace_back("random");
    lines[first->still].emplace_back("still");
    if (first->scripted) lines[*first->scripted].emplace_back("scripted");
  }
  return lines;
}

// Each method's lowest tenth of points may fall below the range, so early outliers cannot flatten the rest.
Range<double> fit_returns(const LineChart& chart) {
  Sample shown;
  for (const auto& [value, names] : chart.levels) shown.push_back(value);
  for (const LineChart::Line& line : chart.lines) {
    Sample values;
    for (const Sample& seed : line.faint) values.insert(values.end(), seed.begin(), seed.end());
    shown.insert(shown.end(), {quantile(values, 0.1), quantile(values, 1), line.ys.back().value});
  }
  const double low = quantile(shown, 0), high = quantile(shown, 1);
  const double margin = high > low ? 0.07 * (high - low) : 1;
  return {low - margin, high + margin};
}

}  // namespace

std::string draw_curves(const FigureRuns& figure) {
  LineChart chart = {"Training steps, without pre-training", "Evaluation return", {0, 1}, {}, {},
                     reference_lines(figure.series)};
  std::set<std::int64_t> budgets;
  for (const Series& series : figure.series) budgets.insert(series.steps);
  std::set<std::size_t> blocks;
  std::size_t seeds = 0;
  for (const Series& series : figure.series) {
    const std::vector<Curve> runs = series.curves();
    if (runs.empty()) continue;
    const std::size_t suited =
        std::max<std::size_t>(1, (runs[0].steps.size() + kMostPoints - 2) / kMostPoints);
    const std::size_t block =
        *blocks.insert(figure.style.smoothing > 0 ? figure.style.smoothing : suited).first;
    chart.lines.push_back(smoothed_line(series, runs, block, budgets.size() > 1));
    seeds += runs.size();
  }
  if (seeds == 0) return svg_picture(kFigureWidth, 54, figure.figure.title, "", figure.footnotes({}));
  chart.x.high = std::max(1.0, static_cast<double>(*budgets.rbegin()));
  chart.y = figure.style.y_range.value_or(fit_returns(chart));
  const bool with_seeds = seeds <= kMostSingleRuns;
  for (LineChart::Line& line : chart.lines) line.faint.resize(with_seeds ? line.faint.size() : 0);

  const std::string block =
      to_text(*blocks.begin()) + (blocks.size() > 1 ? " to " + to_text(*blocks.rbegin()) : "");
  const std::string how_to_read =
      std::string("Thick lines: mean of n seeds. ") + (chart.has_bands() ? "Bands: its 95% interval. " : "") +
      (with_seeds ? "Faint lines: single seeds. " : "") +
      (block == "1" ? "No smoothing." : "Each point after step 0 is the mean of " + block + " evaluations.") +
      " Low outliers may fall below the axis.";
  return chart.draw(figure.figure.title, figure.footnotes({how_to_read}));
}

std::string draw_run(const Record& record) {
  const RunSettings& s = record.settings;
  return draw_curves({{"", s.title(), "", {}, kCurves}, {}, {{&s, {}, s.loop.steps, {&record}}}});
}

std::string curve_rows(const FigureRuns& runs) {
  std::string csv;
  for (const Variant* variant : runs.variants) {
    const Series& series = variant->blank;
    const std::string label = runs.figure.methods.empty() ? series.label() : series.settings->method->name;
    for (const auto& [seed, by_budget] : variant->runs) {
      const Record* run = by_budget.begin()->second;
      for (const auto& [steps, longer] : by_budget) {
        run = longer->returns.size() >= run->returns.size() ? longer : run;
      }
      const std::string start = trim(csv_line({label, to_text(seed)})) + ",";
      for (std::size_t i = 0; i < run->returns.size(); ++i) {
        csv += start + to_text(run->step_of(i)) + "," + to_text(run->returns[i]) + "\n";
      }
    }
  }
  return csv;
}

}  // namespace ddma
