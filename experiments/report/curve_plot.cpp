#include "experiments/report/curve_plot.h"

#include <algorithm>
#include <cmath>

#include "experiments/report/markup.h"

namespace ddma {
namespace {

constexpr double kWidth = 680, kLeft = 66, kTop = 40, kPlotWidth = 548, kPlotHeight = 300;
constexpr double kBottom = kTop + kPlotHeight, kLineHeight = 17;
constexpr std::size_t kMostPoints = 50, kMostBands = 8, kMostSingleRuns = 60;  // more would hide the means

struct Line {
  std::string title, colour, dashes;
  std::size_t block;           // evaluations averaged in each point
  Sample steps;                // of each point
  std::vector<Sample> seeds;   // each one's return at each point
  std::vector<Estimate> mean;  // at each point
};

// The first value stays alone, since it shows the untrained policy.
Sample block_means(const Sample& values, std::size_t block) {
  Sample means = {values[0]};
  for (std::size_t i = 1; i < values.size(); i += block) {
    means.push_back(average(Sample(&values[i], values.data() + std::min(i + block, values.size()))));
  }
  return means;
}

// Methods keep their own colours, unless two would share one.
std::vector<Line> smoothed_lines(const std::vector<Series>& all) {
  constexpr const char* kDashes[] = {"none", "8 3", "2 2", "10 3 2 3", "4 6", "10 3 2 3 2 3"};
  std::set<int> colours;
  std::set<std::int64_t> budgets;
  for (const Series& series : all) {
    colours.insert(series.settings->method->colour);
    budgets.insert(series.steps);
  }
  const bool by_method = colours.size() == all.size() && !colours.contains(-1);
  std::vector<Line> curves;
  for (const Series& series : all) {
    const std::size_t style = by_method ? series.settings->method->colour : curves.size();
    const std::vector<Curve> runs = series.curves();
    if (runs.empty()) continue;
    const Sample& steps = runs[0].steps;
    Line& curve = curves.emplace_back();
    curve.title =
        series.title() + " (n = " + to_text(runs.size()) +
        (budgets.size() > 1 ? ", " + with_commas(series.steps) + " steps" : "") +
        (series.diverged.empty() ? ")" : ", " + to_text(series.diverged.size()) + " more diverged)");
    curve.colour = palette(style);
    curve.dashes = kDashes[style / kPaletteSize % std::size(kDashes)];
    curve.block = std::max<std::size_t>(1, (steps.size() + kMostPoints - 2) / kMostPoints);
    curve.steps = block_means(steps, curve.block);
    for (const Curve& run : runs) curve.seeds.push_back(block_means(run.returns, curve.block));
    for (std::size_t i = 0; i < curve.steps.size(); ++i) {
      Sample across;
      for (const Sample& seed : curve.seeds) across.push_back(seed[i]);
      curve.mean.push_back(estimate_mean(across));
    }
  }
  return curves;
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

struct Axes {
  double steps, low, high;

  // Within the plotting area. Far outliers are pulled in to keep the numbers short.
  Pixel at(double step, double value) const {
    return {kPlotWidth * step / steps, kPlotHeight * std::clamp((high - value) / (high - low), -20.0, 20.0)};
  }
};

// Each method's lowest tenth of points may fall below the range, so early outliers cannot flatten the rest.
Axes fit_axes(const FigureRuns& figure, const std::vector<Line>& curves) {
  Sample shown;
  for (const auto& [value, names] : reference_lines(figure.series)) shown.push_back(value);
  for (const Line& curve : curves) {
    Sample values;
    for (const Sample& seed : curve.seeds) values.insert(values.end(), seed.begin(), seed.end());
    shown.insert(shown.end(), {quantile(values, 0.1), quantile(values, 1), curve.mean.back().value});
  }
  std::int64_t steps = 1;
  for (const Series& series : figure.series) steps = std::max(steps, series.steps);
  const double low = quantile(shown, 0), high = quantile(shown, 1);
  const double margin = high > low ? 0.07 * (high - low) : 1;
  return {static_cast<double>(steps), low - margin, high + margin};
}

// Multiples of 1, 2 or 5 times a power of ten, with their labels.
std::map<double, std::string> ticks(double low, double high, double finest) {
  const double rough = std::max(finest, (high - low) / 8);
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double gap = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
  std::map<double, std::string> marks;
  for (int i = 0; i < 10; ++i) {
    const double value = (std::ceil(low / gap) + i) * gap + 0.0;
    if (value > high) break;
    marks[value] = gap >= 1 ? with_commas(std::llround(value))
                            : fixed(value, static_cast<int>(std::ceil(-std::log10(gap))));
  }
  return marks;
}

std::string draw_axes(const Axes& axes) {
  const Attribute centred = {"text-anchor", "middle"};
  std::string svg;
  for (const auto& [value, text] : ticks(axes.low, axes.high, 1e-6)) {
    const double y = kTop + axes.at(0, value).y;
    svg += svg_line({{kLeft, y}, {kLeft + kPlotWidth, y}}, "#ececec", 1);
    svg += svg_text({kLeft - 6, y + 4}, text, {{"text-anchor", "end"}});
  }
  for (const auto& [step, text] : ticks(0, axes.steps, 1)) {
    const double x = kLeft + axes.at(step, 0).x;
    svg += svg_line({{x, kBottom}, {x, kBottom + 4}}, kInk, 1) + svg_text({x, kBottom + 17}, text, {centred});
  }
  return svg + svg_line({{kLeft, kTop}, {kLeft, kBottom}, {kLeft + kPlotWidth, kBottom}}, kInk, 1) +
         svg_text({kLeft + kPlotWidth / 2, kBottom + 36}, "Training steps, without pre-training", {centred}) +
         svg_text({-kTop - kPlotHeight / 2, 20}, "Evaluation return",
                  {centred, {"transform", "rotate(-90)"}});
}

std::string draw_references(const std::map<double, Strings>& lines, const Axes& axes) {
  std::string svg;
  double label_y = kBottom + kLineHeight;  // labels move up to clear the one below
  for (const auto& [value, names] : lines) {
    const double y = kTop + axes.at(0, value).y;
    svg += svg_line({{kLeft, y}, {kLeft + kPlotWidth, y}}, kFaintInk, 1, {{"stroke-dasharray", "4 4"}});
    for (const std::string& name : names) {
      label_y = std::min(y + 4, label_y - 12);
      svg += svg_text({kLeft + kPlotWidth + 6, label_y}, name, {{"fill", kFaintInk}});
    }
  }
  return svg;
}

std::string draw_lines(const std::vector<Line>& curves, const Axes& axes, bool with_bands, bool with_seeds) {
  std::string behind, means;
  for (const Line& curve : curves) {
    std::vector<Pixel> mean, band;
    for (std::size_t i = 0; i < curve.steps.size(); ++i) {
      mean.push_back(axes.at(curve.steps[i], curve.mean[i].value));
      band.push_back(axes.at(curve.steps[i], curve.mean[i].high));
      band.insert(band.begin(), axes.at(curve.steps[i], curve.mean[i].low));
    }
    if (mean.size() == 1) mean.push_back({mean[0].x + 8, mean[0].y});  // a lone point would not show
    if (with_bands && curve.seeds.size() > 1) {
      behind += element("polygon", {{"points", points_text(band)}, {"fill", curve.colour}, {"opacity", 0.1}});
    }
    for (std::size_t seed = 0; with_seeds && seed < curve.seeds.size(); ++seed) {
      std::vector<Pixel> line;
      for (std::size_t i = 0; i < curve.steps.size(); ++i) {
        line.push_back(axes.at(curve.steps[i], curve.seeds[seed][i]));
      }
      behind += svg_line(line, curve.colour, 0.6, {{"opacity", 0.3}});
    }
    // The first curve is drawn last, on top.
    means.insert(0, svg_line(mean, curve.colour, 2, {{"stroke-dasharray", curve.dashes}}));
  }
  // An inner picture clips what it holds.
  return element("svg", {{"x", kLeft}, {"y", kTop}, {"width", kPlotWidth}, {"height", kPlotHeight}},
                 behind + means);
}

}  // namespace

std::string draw_curves(const FigureRuns& figure) {
  const std::vector<Line> curves = smoothed_lines(figure.series);
  if (curves.empty()) return svg_picture(kWidth, kTop + 14, figure.figure.title, "", figure.cautions());
  const Axes axes = fit_axes(figure, curves);
  std::size_t runs = 0, longest_title = 0, fewest = curves[0].block, most = fewest;
  for (const Line& curve : curves) {
    runs += curve.seeds.size();
    longest_title = std::max(longest_title, curve.title.size());
    fewest = std::min(fewest, curve.block);
    most = std::max(most, curve.block);
  }
  const bool with_bands = curves.size() <= kMostBands, with_seeds = runs <= kMostSingleRuns;
  std::string svg = draw_axes(axes) + draw_references(reference_lines(figure.series), axes) +
                    draw_lines(curves, axes, with_bands, with_seeds);

  const double entry_width = 48 + 6.4 * static_cast<double>(longest_title);
  Pixel at = {kLeft, kBottom + 60};
  for (const Line& curve : curves) {
    if (at.x > kLeft && at.x + entry_width > kWidth) at = {kLeft, at.y + kLineHeight};
    svg += svg_line({{at.x, at.y - 4}, {at.x + 30, at.y - 4}}, curve.colour, 2.5,
                    {{"stroke-dasharray", curve.dashes}});
    svg += svg_text({at.x + 36, at.y}, curve.title);
    at.x += entry_width;
  }

  const std::string blocks = fewest == most ? to_text(most) : to_text(fewest) + " to " + to_text(most);
  Strings notes = figure.cautions();
  notes.push_back(std::string("Thick lines: mean of n seeds.") +
                  (with_bands ? " Bands: its 95% interval." : "") +
                  (with_seeds ? " Faint lines: single seeds." : ""));
  notes.push_back(
      (most == 1 ? "No smoothing." : "Each point after step 0 is the mean of " + blocks + " evaluations.") +
      " Low outliers may fall below the axis.");
  return svg_picture(std::max(kWidth, kLeft + entry_width), at.y + 18, figure.figure.title, svg, notes);
}

std::string draw_run(const Record& record) {
  const RunSettings& s = record.settings;
  return draw_curves({{"", s.title(), "", {}, kCurves}, {}, {{&s, "", s.loop.steps, {&record}}}});
}

std::string curve_rows(const FigureRuns& runs) {
  std::string csv;
  for (const Variant* variant : runs.variants) {
    const Series& series = variant->blank;
    const std::string label = runs.figure.methods.empty() ? series.label() : series.settings->method->name;
    for (const auto& [seed, by_budget] : variant->runs) {
      const Record* run = by_budget.begin()->second;
      for (const auto& [steps, longer] : by_budget)
        run = longer->returns.size() >= run->returns.size() ? longer : run;
      const std::string start = trim(csv_line({label, to_text(seed)})) + ",";
      for (std::size_t i = 0; i < run->returns.size(); ++i) {
        csv += start + to_text(run->step_of(i)) + "," + to_text(run->returns[i]) + "\n";
      }
    }
  }
  return csv;
}

}  // namespace ddma
