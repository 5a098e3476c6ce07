#include "experiments/paper/corridor_figures.h"

#include <algorithm>
#include <numeric>

#include "envs/corridor/corridor.h"
#include "experiments/report/markup.h"

namespace ddma {
namespace {

constexpr double kMargin = 16, kPanelSide = (kFigureWidth - 3 * kMargin) / 2, kCaptionHeight = 30;
constexpr std::size_t kMostPanels = 4;  // the tables hold every seed

const Grid& grid_of(const Series& series) {
  return dynamic_cast<const Corridor&>(*series.settings->env).grid();
}

// Each cell's share of the cars' visits.
Sample visit_shares(const Record& run) {
  Sample shares;
  for (const Strings& row : run.rows("visits", {"row", "col", "visits"})) {
    shares.push_back(csv_number(row[2], "a record"));
  }
  const double total = std::max(1.0, std::accumulate(shares.begin(), shares.end(), 0.0));
  for (double& share : shares) share /= total;
  return shares;
}

// Where the cars drive under a run's final greedy policy.
struct Routes {
  Routes(const Record& run, const Grid& grid) : cells(grid.cars()) {
    const Film film = *run.film();
    for (const Film::Frame& frame : film.frames) {
      for (const Shape& car : frame.shapes) {
        if (car.kind != Shape::Kind::kLearner) continue;
        std::vector<int>& route = cells[car.owner];
        if (!route.empty() && route.back() == grid.goal(car.owner)) continue;
        route.push_back(static_cast<int>(car.y) * grid.cols() + static_cast<int>(car.x));
        if (route.size() > steps.size()) steps.push_back(frame.step);
        if (car.owner == 0 && !frame.signals.empty()) strengths.push_back(frame.signals[0]);
      }
    }
    cars_home = static_cast<int>(find_named(film.episode.measures, "cars home")->value);
    collisions = static_cast<int>(find_named(film.episode.measures, "collisions")->value);
  }

  std::vector<int> steps;
  std::vector<std::vector<int>> cells;  // at each of them, until the car is home or time is up
  Sample strengths;                     // car 0's p in each of its cells; empty without a detector
  int cars_home, collisions;
};

// Diagonal neighbours count.
bool within_one_cell(const Grid& grid, int a, int b) {
  return std::abs(grid.row_of(a) - grid.row_of(b)) <= 1 && std::abs(grid.col_of(a) - grid.col_of(b)) <= 1;
}

bool near_corridor(const Grid& grid, int cell) {
  for (int other = 0; other < grid.size(); ++other) {
    if (grid.corridor(other) >= 0 && within_one_cell(grid, cell, other)) return true;
  }
  return false;
}

std::string place_row(const Record& run, const Strings& between, const Grid& grid, int cell) {
  return to_text(run.settings.seed) + "," + join(between, ",") + "," + to_text(grid.row_of(cell)) + "," +
         to_text(grid.col_of(cell));
}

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
      write(cell, in_cell(grid, cell, 0.5, 0.7), shaded.at(cell).text, 0.32 * size, "middle");
    }
  }
  for (int car = 0; car < grid.cars(); ++car) {
    for (const auto& [cell, name] :
         {std::pair(grid.start(car), "start "), std::pair(grid.goal(car), "goal ")}) {
      write(cell, in_cell(grid, cell, 0.05, 0.28), name + to_text(car), 0.28 * size, "start");
    }
  }
  return element("g", {{"stroke", "#cccccc"}, {"stroke-width", 0.5}}, floor) + marks;
}

// Each car keeps to its own side of the cells. A ring marks where its route ends.
std::string draw_route(const Grid& grid, const std::vector<int>& cells, int car) {
  const double side = std::array{0.5, 0.7, 0.35, 0.85}.at(car), size = cell_size(grid);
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
std::string draw_panels(const FigureRuns& figure, const std::vector<Panel>& panels, const std::string& key) {
  const Grid& grid = grid_of(figure.series[0]);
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
    svg += placed(corner, svg_text({0, -7}, panels[i].caption, {{"font-size", 11}}) + panels[i].svg);
  }
  if (panels.size() > kMostPanels) {
    note += " The first " + to_text(kMostPanels) + " of " + to_text(panels.size()) + " seeds are drawn.";
  }
  return svg_picture(kFigureWidth, bottom + 40, figure.figure.title,
                     svg + placed({kMargin, bottom + 12}, key), figure.footnotes({note}));
}

}  // namespace

std::string visit_rows(const FigureRuns& figure) {
  std::string csv;
  for (const Series& series : figure.series) {
    for (const Record* run : series.with("visits")) {
      for (const Strings& row : run->rows("visits", {})) {
        csv += csv_line({series.label(), to_text(run->settings.seed), row[0], row[1], row[2]});
      }
    }
  }
  return csv;
}

std::string draw_visits(const FigureRuns& figure) {
  const Grid& grid = grid_of(figure.series[0]);
  std::vector<Sample> percentages;
  double top = 1e-9;
  for (const Series& series : figure.series) {
    Sample& percent = percentages.emplace_back(grid.size());
    const std::vector<const Record*> runs = series.with("visits");
    for (const Record* run : runs) {
      const Sample shares = visit_shares(*run);
      for (int cell = 0; cell < grid.size(); ++cell) {
        percent[cell] += 100 * shares.at(cell) / static_cast<double>(runs.size());
      }
    }
    top = std::max(top, quantile(percent, 1));
  }
  std::vector<Panel> panels;
  for (const Series& series : figure.series) {
    const Sample& percent = percentages[panels.size()];
    std::map<int, ShadedCell> shaded;
    for (int cell = 0; cell < grid.size(); ++cell) {
      if (!grid.is_wall(cell)) shaded[cell] = {percent[cell] / top, fixed(percent[cell], 1)};
    }
    panels.push_back(
        {series.title() + " (n = " + to_text(series.with("visits").size()) + ")", draw_map(grid, shaded)});
  }
  return draw_panels(figure, panels,
                     shade_key({0, 0}, fixed(top, 1), "percent of both cars' visits, as a mean of n seeds"));
}

std::string route_rows(const FigureRuns& figure) {
  const Grid& grid = grid_of(figure.series[0]);
  std::string csv;
  for (const Record* run : figure.series[0].with("episode")) {
    const Routes routes(*run, grid);
    for (int car = 0; car < grid.cars(); ++car) {
      for (std::size_t k = 0; const int cell : routes.cells[car]) {
        csv += place_row(*run, {to_text(car), to_text(routes.steps[k++])}, grid, cell) + "\n";
      }
    }
  }
  return csv;
}

std::string draw_routes(const FigureRuns& figure) {
  const Grid& grid = grid_of(figure.series[0]);
  std::vector<Panel> panels;
  for (const Record* run : figure.series[0].with("episode")) {
    const Routes routes(*run, grid);
    std::string svg = draw_map(grid, {});
    for (int car = 0; car < grid.cars(); ++car) svg += draw_route(grid, routes.cells[car], car);
    panels.push_back({"Seed " + to_text(run->settings.seed) + ": " + to_text(routes.cars_home) + " home in " +
                          to_text(routes.steps.back()) + " steps, " + to_text(routes.collisions) +
                          " collision(s)",
                      svg});
  }
  std::string key = svg_text({80.0 * grid.cars(), 10}, "A ring marks where a route ends.");
  for (int car = 0; car < grid.cars(); ++car) {
    const double x = 80.0 * car;
    key += svg_line({{x, 6}, {x + 24, 6}}, palette(car), 3) + svg_text({x + 30, 10}, "car " + to_text(car));
  }
  return draw_panels(figure, panels, key);
}

std::string strength_rows(const FigureRuns& figure) {
  const Grid& grid = grid_of(figure.series[0]);
  std::string csv;
  for (const Record* run : figure.series[0].with("episode")) {
    const Routes routes(*run, grid);
    for (std::size_t k = 0; k < routes.strengths.size(); ++k) {
      csv += place_row(*run, {to_text(routes.steps[k])}, grid, routes.cells[0][k]) + "," +
             to_text(static_cast<float>(routes.strengths[k])) + "\n";
    }
  }
  return csv;
}

std::string draw_strengths(const FigureRuns& figure) {
  const Grid& grid = grid_of(figure.series[0]);
  std::vector<Panel> panels;
  for (const Record* run : figure.series[0].with("episode")) {
    const Routes routes(*run, grid);
    std::map<int, Sample> by_cell;
    for (std::size_t k = 0; k < routes.strengths.size(); ++k) {
      by_cell[routes.cells[0][k]].push_back(routes.strengths[k]);
    }
    std::map<int, ShadedCell> shaded;
    for (const auto& [cell, strengths] : by_cell) {
      shaded[cell] = {average(strengths), fixed(average(strengths), 2)};
    }
    const char* const remark = routes.cells[0].back() == grid.goal(0) ? "" : ": car 0 does not arrive";
    panels.push_back({"Seed " + to_text(run->settings.seed) + (by_cell.empty() ? ": no detector" : remark),
                      draw_map(grid, shaded)});
  }
  return draw_panels(figure, panels, shade_key({0, 0}, "1", "p, as a mean of the steps spent in the cell"));
}

Sample extra_visits_near_corridor(const Series& series, bool /*charged*/) {
  const Grid& grid = grid_of(series);
  std::vector<int> near;
  double floor = 0;
  for (int cell = 0; cell < grid.size(); ++cell) {
    floor += grid.is_wall(cell) ? 0 : 1;
    if (!grid.is_wall(cell) && near_corridor(grid, cell)) near.push_back(cell);
  }
  Sample values;
  for (const Record* run : series.with("visits")) {
    const Sample shares = visit_shares(*run);
    double& extra = values.emplace_back(-static_cast<double>(near.size()) / floor);
    for (const int cell : near) extra += shares.at(cell);
  }
  return values;
}

Sample clean_arrivals(const Series& series, bool /*charged*/) {
  Sample values;
  for (const Record* run : series.with("episode")) {
    const Routes routes(*run, grid_of(series));
    values.push_back(routes.cars_home == run->settings.spaces.agents && routes.collisions == 0 ? 1 : 0);
  }
  return values;
}

// A route that is never near, or never elsewhere, cannot show it.
Sample extra_strength(const Series& series, bool /*charged*/) {
  const Grid& grid = grid_of(series);
  Sample values;
  for (const Record* run : series.with("episode")) {
    const Routes routes(*run, grid);
    Sample near, elsewhere;
    for (std::size_t k = 0; k < routes.strengths.size(); ++k) {
      const int cell = routes.cells[0][k];
      const bool is_near = near_corridor(grid, cell) || within_one_cell(grid, cell, grid.goal(0));
      (is_near ? near : elsewhere).push_back(routes.strengths[k]);
    }
    if (!near.empty() && !elsewhere.empty()) values.push_back(average(near) - average(elsewhere));
  }
  return values;
}

std::string remark_on_epsilon(const FigureRuns& figure) {
  const Series *ddma = figure.of_method("ddma"), *mapg = figure.of_method("mapg");
  if (ddma == nullptr || mapg == nullptr) return "";
  const std::string own = ddma->settings->find("epsilon-decay")->value;
  const std::string theirs = mapg->settings->find("epsilon-decay")->value;
  if (own == theirs) return "";
  return "In the corridor DDMA's ε falls over " + own + " training phases, and MAPG's over " + theirs + ".";
}

}  // namespace ddma
