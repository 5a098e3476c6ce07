// Where the cars truly interact, and placements of them to look at.
#include <algorithm>
#include <cmath>

#include "envs/corridor/corridor.h"

namespace ddma {

// Whether the moves of cars `mover`, `mover` + 1, ... can put `agent` in a collision, as the mover or the one
// hit.
bool Corridor::can_collide(Cars cars, int mover, int agent) const {
  if (mover == cars.size()) return false;
  if (can_collide(cars, mover + 1, agent)) return true;  // it stays
  for (int action = 1; action < kActions && !is_home(cars[mover]); ++action) {
    const int to = grid_->neighbour(cars[mover].cell, action);
    const int hit = holder({cars.begin(), cars.end()}, mover, to);
    if (hit >= 0 && (mover == agent || hit == agent)) return true;
    const bool matters = hit < 0 && grid_->corridor(to) != grid_->corridor(cars[mover].cell);
    if (matters && can_collide(cars.with(mover, {mover, to}), mover + 1, agent)) return true;
  }
  return false;
}

bool Corridor::in_conflict(int agent, std::span<const float> observation) const {
  const std::size_t rows = grid_->rows(), width = rows + grid_->cols();
  const auto hot = [](std::span<const float> part) {
    return std::find(part.begin(), part.end(), 1) - part.begin();
  };
  Cars cars;
  for (int car = 0; car < grid_->cars(); ++car) {
    const auto part = observation.subspan(width * (car == agent ? 0 : car < agent ? car + 1 : car), width);
    cars.push_back({car, static_cast<int>(hot(part.first(rows)) * grid_->cols() + hot(part.subspan(rows)))});
  }
  return can_collide(cars, 0, agent);
}

// Whether the cars can stand as they do, with the episode still going.
bool Corridor::is_possible() const {
  const auto fits = [&](const Car& c) {
    return can_be_in(c.number, c.cell) && holder(cars_, c.number, c.cell) < 0;
  };
  return std::all_of(cars_.begin(), cars_.end(), fits) &&
         !std::all_of(cars_.begin(), cars_.end(), [&](const Car& car) { return is_home(car); });
}

std::vector<float> Corridor::placements() const {
  const double all = std::pow(grid_->size(), cars_.size());
  const double most = std::min(20'000.0, 4e6 / spaces().agents / spaces().observation());
  Corridor world = *this;
  Rng rng(1);
  std::vector<float> observations;
  for (int n = 0; n < std::min(all, most); ++n) {
    for (int rest = n; Car & car : world.cars_) {
      car.cell = all > most ? rng.below(grid_->size()) : rest % grid_->size();
      rest /= grid_->size();
    }
    if (world.is_possible()) world.append_observations(observations);
  }
  return observations;
}

// The next car stands at points of its own scripted route, and any others at their starts.
std::vector<Survey> Corridor::surveys(int agent) const {
  const int other = (agent + 1) % grid_->cars();
  const std::unique_ptr<Env> alone = Corridor(grid_, episode_length_, false).twin(other);
  const Car& car = dynamic_cast<const Corridor&>(*alone).cars_[0];
  std::vector<std::pair<std::string, int>> stops = {{"at its start", car.cell}};
  float action[kActions], reward[1];
  Rng unused(0);
  for (int before = car.cell; !is_home(car) && stops.size() == 1; before = car.cell) {
    alone->scripted(action);
    alone->step(action, reward, unused);
    if (grid_->corridor(car.cell) >= 0) {
      stops.insert(stops.end(), {{"about to enter", before}, {"in the corridor", car.cell}});
    }
  }
  stops.emplace_back("at home", grid_->goal(other));

  std::vector<Survey> all;
  Corridor world(grid_, episode_length_, false);
  for (const auto& [where, stop] : stops) {
    world.cars_[other].cell = stop;
    Survey survey = {
        "Car " + to_text(other) + " " + where, world.scene(), 1, {"stay", "up", "down", "left", "right"}};
    for (int cell = 0; cell < grid_->size(); ++cell) {
      world.cars_[agent].cell = cell;
      if (!world.is_possible()) continue;
      const int row = grid_->row_of(cell), col = grid_->col_of(cell);
      survey.places.push_back({row, col, static_cast<float>(col), static_cast<float>(row)});
      world.append_observations(survey.observations);
    }
    all.push_back(survey);
  }
  return all;
}

}  // namespace ddma
