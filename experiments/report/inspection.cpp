#include "experiments/report/inspection.h"

#include <algorithm>

#include "core/csv.h"
#include "experiments/report/animation.h"

namespace ddma {
namespace {

constexpr double kPanel = 220, kGap = 16, kPanelsTop = 64;
constexpr std::size_t kConflict = 3, kFirstProbe = 4;

double number(const std::string& cell) { return csv_number(cell, "an inspection"); }
std::string cell_of(const Strings& row) { return row[1] + "," + row[2]; }

std::string placed(Pixel at, const std::string& svg, Attributes style = {}) {
  style.emplace_back("transform", "translate(" + points_text({at}) + ")");
  return element("g", style, svg);
}

// Fits a survey's lattice, and any tiles around it, into a panel.
struct Lens {
  explicit Lens(const Survey& survey) {
    double right = -1e30, bottom = -1e30;
    const auto include = [&](double x, double y) {
      left = std::min(left, x - survey.spacing / 2), right = std::max(right, x + survey.spacing / 2);
      top = std::min(top, y - survey.spacing / 2), bottom = std::max(bottom, y + survey.spacing / 2);
    };
    for (const Survey::Place& place : survey.places) include(place.x, place.y);
    for (const Shape& shape : survey.scene) include(shape.x, shape.y);
    scale = kPanel / std::max(right - left, bottom - top);
    height = (bottom - top) * scale;
  }

  Pixel at(double x, double y) const { return {(x - left) * scale, (y - top) * scale}; }

  double left = 1e30, top = 1e30, scale, height;
};

// One column of a survey's rows, shaded from 0 to `most`, between the ground and whatever stands on it.
std::string draw_map(const Survey& survey, const Table& rows, std::size_t column, double most, int agent,
                     const std::string& chosen) {
  const Lens lens(survey);
  const double side = survey.spacing * lens.scale;
  std::string ground, cells, above;
  for (const Shape& shape : survey.scene) {
    if (shape.kind == Shape::Kind::kLearner && shape.owner == agent) continue;
    (shape.kind <= Shape::Kind::kCorridor ? ground : above) +=
        placed(lens.at(shape.x, shape.y), draw_shape(shape, lens.scale),
               {{"fill", palette(std::max(shape.owner, 0))}});
  }
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Pixel corner =
        lens.at(survey.places.at(k).x - survey.spacing / 2, survey.places[k].y - survey.spacing / 2);
    cells += svg_box(corner, side, side, shade(number(rows[k][column]) / most));
    if (cell_of(rows[k]) == chosen) {
      above += svg_box(corner, side, side, "none", {{"stroke", "#009e73"}, {"stroke-width", 3}});
    }
  }
  return ground + cells + above;
}

// Bars for each action, one for each of the probes that have a column for each.
std::string draw_preferences(const Strings& row, std::size_t first, const Strings& actions, double height) {
  const std::size_t count = actions.size(), probes = (row.size() - first) / count;
  const double slot = kPanel / static_cast<double>(count), bar = 0.8 * slot / static_cast<double>(probes),
               base = height - 16;
  std::string svg = svg_line({{0, base}, {kPanel, base}}, kInk, 1);
  for (std::size_t k = 0; k < count; ++k) {
    const double left = slot * (static_cast<double>(k) + 0.1);
    svg += svg_text({left + 0.4 * slot, height - 2}, actions[k], {{"text-anchor", "middle"}});
    for (std::size_t probe = 0; probe < probes; ++probe) {
      const double top = base * (1 - number(row[first + probe * count + k]));
      svg += svg_box({left + bar * static_cast<double>(probe), top}, bar, base - top, palette(6 - 2 * probe));
    }
  }
  return svg;
}

}  // namespace

std::string draw_inspection(const std::string& table, const RunSettings& settings, int agent,
                            std::string cell) {
  const Strings header = csv_header(table);
  const Table rows = parse_csv(table, {"survey", "row", "col", "conflict"}, "an inspection");
  const std::vector<Survey> surveys = settings.env->surveys(agent);
  const auto less_telling = [](const Strings& a, const Strings& b) {
    return std::pair(a[kConflict], number(a[kFirstProbe])) < std::pair(b[kConflict], number(b[kFirstProbe]));
  };
  const Strings& telling = *std::max_element(rows.begin(), rows.end(), less_telling);
  std::erase(cell, ' ');
  if (cell.empty()) cell = cell_of(telling);
  const auto is_chosen = [&](const Strings& row) { return cell_of(row) == cell; };
  if (std::none_of(rows.begin(), rows.end(), is_chosen)) {
    throw UsageError("the agent cannot be at --cell " + cell + "; give a row and a column from 0, such as " +
                     cell_of(telling));
  }

  std::vector<std::size_t> maps;
  std::size_t first_bar = kFirstProbe;
  for (; first_bar < header.size() && std::count(header.begin(), header.end(), header[first_bar]) == 1;
       ++first_bar) {
    maps.push_back(first_bar);
  }
  if (telling[kConflict] == "1") maps.push_back(kConflict);

  std::string svg = element("desc", {}, "ddma inspect");
  const double row_height = Lens(surveys[0]).height + 30,
               bottom = kPanelsTop + row_height * static_cast<double>(surveys.size());
  double x = kGap;
  const auto draw_column = [&](const std::string& heading, const auto& draw) {
    svg += svg_text({x, kPanelsTop - 16}, heading, {{"font-weight", "bold"}});
    for (std::size_t s = 0; s < surveys.size(); ++s) {
      Table own = rows;
      std::erase_if(own, [&](const Strings& row) { return row[0] != to_text(s); });
      svg += placed({x, kPanelsTop + 8 + row_height * static_cast<double>(s)},
                    (x == kGap ? svg_text({0, -6}, surveys[s].caption) : "") + draw(surveys[s], own));
    }
    x += kPanel + kGap;
  };
  for (const std::size_t column : maps) {
    double most = 0.001;
    for (const Strings& row : rows) most = std::max(most, number(row[column]));
    if (most > 0.5) most = std::max(most, 1.0);
    if (column != kConflict) {
      svg += shade_key({x, bottom - 8}, fixed(most, most < 0.1 ? 3 : 2), header[column]);
    }
    draw_column(column == kConflict ? "True conflicts" : header[column],
                [&](const Survey& survey, const Table& own) {
                  return draw_map(survey, own, column, most, agent, cell);
                });
  }
  for (std::size_t c = first_bar, probe = 0; c < header.size(); c += settings.spaces.actions, ++probe) {
    const double left = x + 100 * static_cast<double>(probe);
    svg += svg_box({left, bottom - 8}, 12, 12, palette(6 - 2 * probe)) +
           svg_text({left + 16, bottom + 2}, header[c]);
  }
  draw_column("Preferences at the green cell, " + cell, [&](const Survey& survey, const Table& own) {
    const auto row = std::find_if(own.begin(), own.end(), is_chosen);
    return row == own.end() ? "" : draw_preferences(*row, first_bar, survey.action_names, row_height - 30);
  });
  Strings notes = settings.recipe.legend;
  if (telling[kConflict] == "1") {
    notes.emplace_back(
        "A true conflict is a place from which some joint action gives this agent a collision.");
  }
  return svg_picture(x, bottom + 24, "Agent " + to_text(agent) + " at each place: " + settings.title(), svg,
                     notes);
}

}  // namespace ddma
