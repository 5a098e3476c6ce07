#include "experiments/report/quantities.h"

#include <algorithm>
#include <numeric>

#include "experiments/report/routes.h"

namespace ddma {
namespace {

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

// Nothing if the run cannot show the quantity, as when a car never comes near the corridor.
std::optional<double> measure_on_grid(Quantity quantity, const RunResult& run, const Grid& grid) {
  if (quantity == Quantity::kVisitsNearCorridor) {
    double near = 0;
    for (int cell = 0; cell < grid.size(); ++cell) near += near_corridor(grid, cell) ? run.visits[cell] : 0;
    return near / std::max(1.0, std::accumulate(run.visits.begin(), run.visits.end(), 0.0));
  }
  const Routes routes = drive(run, grid);
  if (quantity == Quantity::kCleanArrival) {
    return routes.cars_home == Grid::kCars && routes.collisions == 0 ? 1 : 0;
  }
  Sample near, elsewhere;
  for (std::size_t t = 0; t < routes.strengths.size(); ++t) {
    const int cell = routes.cells[0][t];
    const bool is_near = near_corridor(grid, cell) || within_one_cell(grid, cell, grid.goal(0));
    (is_near ? near : elsewhere).push_back(routes.strengths[t]);
  }
  if (near.empty() || elsewhere.empty()) return std::nullopt;
  return average(near) - average(elsewhere);
}

// The curves moved right by the pre-training's steps, during which the team scores as a random one.
std::vector<Sample> charged_returns(const Series& series) {
  const std::int64_t every = series.settings().loop.eval_every;
  std::vector<Sample> returns = series.returns();
  for (Sample& run : returns) {
    const std::size_t length = run.size();
    const std::size_t delay = (series.pretraining_steps() + every - 1) / every;
    run.insert(run.begin(), std::min(delay, length), series.yardsticks.random);
    run.resize(length);
  }
  return returns;
}

}  // namespace

const char* quantity_name(Quantity quantity) {
  constexpr const char* kNames[] = {
      "return in the first 1%",    "mean return over training",
      "return in the last 10%",    "share of visits near the corridor",
      "share of seeds that do so", "p near the corridor or goal, less p elsewhere"};
  return kNames[static_cast<int>(quantity)];
}

Sample measure(Quantity quantity, const Series& series, bool charged) {
  const std::vector<Sample> returns = charged ? charged_returns(series) : series.returns();
  if (quantity == Quantity::kStart) return per_seed(returns, start_of);
  if (quantity == Quantity::kArea) return per_seed(returns, area_of);
  if (quantity == Quantity::kEnd) return per_seed(returns, end_of);
  Sample values;
  for (const RunResult& run : series.runs) {
    if (const auto value = measure_on_grid(quantity, run, series.grid())) values.push_back(*value);
  }
  return values;
}

}  // namespace ddma
