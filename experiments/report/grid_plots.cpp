#include <algorithm>
#include <numeric>

#include "core/csv.h"
#include "experiments/report/markup.h"
#include "experiments/report/plots.h"
#include "experiments/report/routes.h"

namespace ddma {
namespace {

constexpr double kWidth = 680, kMargin = 16, kPanelSide = 316, kCaptionHeight = 30;
constexpr std::size_t kMostPanels = 8;  // the tables hold every seed

double cell_size(const Grid& grid) { return kPanelSide / std::max(grid.rows(), grid.cols()); }

// A point in a cell, from (0, 0) at its top left to (1, 1).
Pixel in_cell(const Grid& grid, int cell, double across, double down) {
  return {(grid.col_of(cell) + across) * cell_size(grid), (grid.row_of(cell) + down) * cell_size(grid)};
}

struct ShadedCell {
  double level;
  std::string text;
};

std::string draw_map(const Grid& grid, const std::map<int, ShadedCell>& shaded) {
  const double size = cell_size(grid);
  std::string floor, marks;
  const auto write = [&](int cell, Pixel at, const std::string& text, double font_size, const char* anchor) {
    const bool dark = shaded.contains(cell) && shaded.at(cell).level > 0.55;
    marks += svg_text(at, text,
                      {{"font-size", font_size}, {"text-anchor", anchor}, {"fill", dark ? "white" : kInk}});
  };
  for (int cell = 0; cell < grid.size(); ++cell) {
    const Pixel corner = in_cell(grid, cell, 0, 0);
    const std::string fill = shaded.contains(cell) ? shade(shaded.at(cell).level) : "white";
    floor += svg_box(corner, size, size, grid.is_wall(cell) ? "#555555" : fill);
    if (grid.corridor(cell) >= 0) {
      marks += svg_box(corner, size, size, "none", {{"stroke", kInk}, {"stroke-width", 2}});
    }
    if (shaded.contains(cell) && size >= 24) {
      write(cell, in_cell(grid, cell, 0.5, 0.62), shaded.at(cell).text, 0.28 * size, "middle");
    }
  }
  for (int car = 0; car < Grid::kCars; ++car) {
    for (const auto& [cell, name] :
         {std::pair(grid.start(car), "start "), std::pair(grid.goal(car), "goal ")}) {
      write(cell, in_cell(grid, cell, 0.05, 0.22), name + to_text(car), 0.21 * size, "start");
    }
  }
  return element("g", {{"stroke", "#cccccc"}, {"stroke-width", 0.5}}, floor) + marks;
}

// Each car keeps to its own side of the cells. A ring marks where its route ends.
std::string draw_route(const Grid& grid, const std::vector<int>& cells, int car) {
  const double side = car == 0 ? 0.42 : 0.62, size = cell_size(grid);
  std::vector<Pixel> points;
  for (const int cell : cells) points.push_back(in_cell(grid, cell, side, side));
  const Pixel end = points.back();
  const double width = 0.07 * size;
  const Attributes ring = {
      {"cx", end.x},          {"cy", end.y}, {"r", 0.12 * size}, {"fill", "white"}, {"stroke", palette(car)},
      {"stroke-width", width}};
  return svg_line(points, palette(car), width) + element("circle", ring);
}

struct Panel {
  std::string caption, svg;
};

// Two panels a row, above the key.
std::string draw_panels(const FigureResults& figure, const std::vector<Panel>& panels,
                        const std::string& key) {
  const Grid& grid = figure.series[0].grid();
  const double row_height = grid.rows() * cell_size(grid) + kCaptionHeight;
  const auto placed = [](Pixel at, const std::string& svg) {
    return element("g", {{"transform", "translate(" + points_text({at}) + ")"}}, svg);
  };
  std::string svg, note = "The corridor is outlined, and walls are grey.";
  double bottom = 28;
  for (std::size_t i = 0; i < std::min(panels.size(), kMostPanels); ++i) {
    if (i % 2 == 0) bottom += row_height;
    const Pixel corner = {i % 2 == 0 ? kMargin : 2 * kMargin + kPanelSide,
                          bottom - row_height + kCaptionHeight};
    svg += placed(corner, svg_text({0, -7}, panels[i].caption) + panels[i].svg);
  }
  if (panels.size() > kMostPanels) {
    note += " The first " + to_text(kMostPanels) + " of " + to_text(panels.size()) + " seeds are drawn.";
  }
  svg +=
      placed({kMargin, bottom + 12}, key + svg_text({0, 30}, note, {{"fill", kFaintInk}, {"font-size", 11}}));
  return svg_picture(kWidth, bottom + 54, figure.title, svg);
}

}  // namespace

Plot plot_visits(const FigureResults& figure) {
  std::string csv = "algo,seed,row,col,visits\n";
  std::vector<Sample> percentages;
  double top = 1e-9;
  for (const Series& series : figure.series) {
    const Grid& grid = series.grid();
    Sample& percent = percentages.emplace_back(grid.size());
    for (const RunResult& run : series.runs) {
      const double total = std::max(1.0, std::accumulate(run.visits.begin(), run.visits.end(), 0.0));
      for (int cell = 0; cell < grid.size(); ++cell) {
        csv += csv_line({series.label, to_text(run.settings.seed), to_text(grid.row_of(cell)),
                         to_text(grid.col_of(cell)), fixed(run.visits[cell], 0)});
        percent[cell] += 100 * run.visits[cell] / total / static_cast<double>(series.runs.size());
      }
    }
    top = std::max(top, quantile(percent, 1));
  }
  std::vector<Panel> panels;
  for (const Series& series : figure.series) {
    const Sample& percent = percentages[panels.size()];
    std::map<int, ShadedCell> shaded;
    for (int cell = 0; cell < series.grid().size(); ++cell) {
      if (!series.grid().is_wall(cell)) shaded[cell] = {percent[cell] / top, fixed(percent[cell], 1)};
    }
    panels.push_back(
        {series.title() + " (n = " + to_text(series.runs.size()) + ")", draw_map(series.grid(), shaded)});
  }
  const std::string key =
      shade_key({0, 0}, fixed(top, 1), "percent of both cars' visits, as a mean of n seeds");
  return {csv, draw_panels(figure, panels, key)};
}

Plot plot_routes(const FigureResults& figure) {
  const Grid& grid = figure.series[0].grid();
  std::string csv = "seed,car,t,row,col\n", key;
  std::vector<Panel> panels;
  for (const RunResult& run : figure.series[0].runs) {
    const Routes routes = drive(run, grid);
    const std::string seed = to_text(run.settings.seed);
    std::string svg = draw_map(grid, {});
    for (int car = 0; car < Grid::kCars; ++car) {
      svg += draw_route(grid, routes.cells[car], car);
      for (int t = 0; const int cell : routes.cells[car]) {
        csv += csv_line(
            {seed, to_text(car), to_text(t++), to_text(grid.row_of(cell)), to_text(grid.col_of(cell))});
      }
    }
    const std::size_t steps = std::max(routes.cells[0].size(), routes.cells[1].size()) - 1;
    panels.push_back({"Seed " + seed + ": " + to_text(routes.cars_home) + " of 2 home after " +
                          to_text(steps) + " steps; collisions: " + to_text(routes.collisions),
                      svg});
  }
  for (int car = 0; car < Grid::kCars; ++car) {
    const double x = 80.0 * car;
    key += svg_line({{x, 6}, {x + 24, 6}}, palette(car), 3) + svg_text({x + 30, 10}, "car " + to_text(car));
  }
  return {csv, draw_panels(figure, panels, key + svg_text({160, 10}, "A ring marks where a route ends."))};
}

Plot plot_interaction(const FigureResults& figure) {
  const Grid& grid = figure.series[0].grid();
  std::string csv = "seed,t,row,col,p\n";
  std::vector<Panel> panels;
  for (const RunResult& run : figure.series[0].runs) {
    const Routes routes = drive(run, grid);
    const std::string seed = to_text(run.settings.seed);
    std::map<int, Sample> by_cell;
    for (std::size_t t = 0; t < routes.strengths.size(); ++t) {
      const int cell = routes.cells[0][t];
      by_cell[cell].push_back(routes.strengths[t]);
      csv += csv_line({seed, to_text(t), to_text(grid.row_of(cell)), to_text(grid.col_of(cell)),
                       to_text(static_cast<float>(routes.strengths[t]))});
    }
    std::map<int, ShadedCell> shaded;
    for (const auto& [cell, strengths] : by_cell) {
      shaded[cell] = {average(strengths), fixed(average(strengths), 2)};
    }
    const char* const remark = routes.cells[0].back() == grid.goal(0) ? "" : ": car 0 does not arrive";
    panels.push_back({"Seed " + seed + (by_cell.empty() ? ": no detector" : remark), draw_map(grid, shaded)});
  }
  return {csv,
          draw_panels(figure, panels, shade_key({0, 0}, "1", "p, as a mean of the steps spent in the cell"))};
}

}  // namespace ddma
