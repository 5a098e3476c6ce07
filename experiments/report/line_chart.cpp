#include "experiments/report/line_chart.h"

#include <algorithm>
#include <set>

#include "experiments/report/markup.h"

namespace ddma {
namespace {

constexpr double kLeft = 66, kTop = 40, kPlotWidth = kFigureWidth - kLeft - 56, kPlotHeight = 250;
constexpr double kBottom = kTop + kPlotHeight, kLineHeight = 17;

// Within the plotting area. Far outliers are pulled in to keep the numbers short.
Pixel place(const LineChart& chart, double x, double y) {
  return {kPlotWidth * (x - chart.x.low) / (chart.x.high - chart.x.low),
          kPlotHeight * std::clamp((chart.y.high - y) / (chart.y.high - chart.y.low), -20.0, 20.0)};
}

// Multiples of 1, 2 or 5 times a power of ten, with their labels.
std::map<double, std::string> ticks(Range<double> range, int most_gaps) {
  const double rough = std::max(1e-6, (range.high - range.low) / most_gaps);
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double gap = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
  std::map<double, std::string> marks;
  for (int i = 0; i <= most_gaps; ++i) {
    const double value = (std::ceil(range.low / gap) + i) * gap + 0.0;
    if (value > range.high + gap / 1000) break;
    marks[value] = gap >= 1 ? with_commas(std::llround(value))
                            : fixed(value, static_cast<int>(std::ceil(-std::log10(gap))));
  }
  return marks;
}

std::string draw_axes(const LineChart& chart) {
  const Attribute centred = {"text-anchor", "middle"};
  std::string svg;
  for (const auto& [value, text] : ticks(chart.y, 8)) {
    const double y = kTop + place(chart, 0, value).y;
    svg += svg_line({{kLeft, y}, {kLeft + kPlotWidth, y}}, "#ececec", 1);
    svg += svg_text({kLeft - 6, y + 4}, text, {{"text-anchor", "end"}});
  }
  for (const auto& [value, text] : ticks(chart.x, 6)) {
    const double x = kLeft + place(chart, value, 0).x;
    svg += svg_line({{x, kBottom}, {x, kBottom + 4}}, kInk, 1) + svg_text({x, kBottom + 17}, text, {centred});
  }
  return svg + svg_line({{kLeft, kTop}, {kLeft, kBottom}, {kLeft + kPlotWidth, kBottom}}, kInk, 1) +
         svg_text({kLeft + kPlotWidth / 2, kBottom + 36}, chart.x_name, {centred}) +
         svg_text({-kTop - kPlotHeight / 2, 16}, chart.y_name, {centred, {"transform", "rotate(-90)"}});
}

std::string draw_levels(const LineChart& chart) {
  std::string svg;
  double label_y = kBottom + kLineHeight;  // labels move up to clear the one below
  for (const auto& [value, names] : chart.levels) {
    if (value < chart.y.low || value > chart.y.high) continue;
    const double y = kTop + place(chart, 0, value).y;
    svg += svg_line({{kLeft, y}, {kLeft + kPlotWidth, y}}, kFaintInk, 1, {{"stroke-dasharray", "4 4"}});
    for (const std::string& name : names) {
      label_y = std::min(y + 4, label_y - 12);
      svg += svg_text({kLeft + kPlotWidth + 6, label_y}, name, {{"fill", kFaintInk}});
    }
  }
  return svg;
}

// Methods keep their own colours, unless two would share one.
std::vector<std::size_t> choose_pens(const std::vector<LineChart::Line>& lines) {
  std::set<int> colours;
  for (const LineChart::Line& line : lines) colours.insert(line.colour);
  const bool by_method = colours.size() == lines.size() && !colours.contains(-1);
  std::vector<std::size_t> pens;
  for (const LineChart::Line& line : lines) pens.push_back(by_method ? line.colour : pens.size());
  return pens;
}

std::string stroke(const std::vector<Pixel>& points, std::size_t pen) {
  constexpr const char* kDashes[] = {"none", "8 3", "2 2", "10 3 2 3", "4 6", "10 3 2 3 2 3"};
  return svg_line(points, palette(pen), 2,
                  {{"stroke-dasharray", kDashes[pen / kPaletteSize % std::size(kDashes)]}});
}

std::string draw_lines(const LineChart& chart, const std::vector<std::size_t>& pens) {
  std::string behind, means;
  for (std::size_t k = 0; k < pens.size(); ++k) {
    const LineChart::Line& line = chart.lines[k];
    std::vector<Pixel> mean, band;
    for (std::size_t i = 0; i < line.xs.size(); ++i) {
      mean.push_back(place(chart, line.xs[i], line.ys[i].value));
      band.push_back(place(chart, line.xs[i], line.ys[i].high));
      band.insert(band.begin(), place(chart, line.xs[i], line.ys[i].low));
    }
    if (mean.size() == 1) mean.push_back({mean[0].x + 8, mean[0].y});  // a lone point would not show
    if (chart.has_bands() && std::isfinite(line.ys[0].low)) {
      behind +=
          element("polygon", {{"points", points_text(band)}, {"fill", palette(pens[k])}, {"opacity", 0.12}});
    }
    for (const Sample& values : line.faint) {
      std::vector<Pixel> points;
      for (const double y : values) points.push_back(place(chart, line.xs[points.size()], y));
      behind += svg_line(points, palette(pens[k]), 0.6, {{"opacity", 0.3}});
    }
    means.insert(0, stroke(mean, pens[k]));  // the first is drawn last, on top
  }
  // An inner picture clips what it holds.
  return element("svg", {{"x", kLeft}, {"y", kTop}, {"width", kPlotWidth}, {"height", kPlotHeight}},
                 behind + means);
}

}  // namespace

std::string LineChart::draw(const std::string& title, const Strings& notes) const {
  const std::vector<std::size_t> pens = choose_pens(lines);
  std::string svg = draw_axes(*this) + draw_levels(*this) + draw_lines(*this, pens);
  double entry_width = 0;
  for (const Line& line : lines) {
    entry_width = std::max(entry_width, 48 + 6.4 * static_cast<double>(line.title.size()));
  }
  Pixel at = {kLeft, kBottom + 60};
  for (std::size_t k = 0; k < lines.size(); ++k) {
    if (at.x > kLeft && at.x + entry_width > kFigureWidth) at = {kLeft, at.y + kLineHeight};
    svg += stroke({{at.x, at.y - 4}, {at.x + 30, at.y - 4}}, pens[k]) +
           svg_text({at.x + 36, at.y}, lines[k].title);
    at.x += entry_width;
  }
  return svg_picture(std::max(kFigureWidth, kLeft + entry_width), at.y + 18, title, svg, notes);
}

}  // namespace ddma
