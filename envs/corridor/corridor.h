// Collision Corridor (Fig. 6): each car drives to its goal, and a corridor holds one car at a time.
#pragma once

#include "core/short_list.h"
#include "envs/corridor/grid.h"
#include "envs/env.h"

namespace ddma {

class Corridor : public Env {
 public:
  struct Car {
    int number;  // on the map
    int cell;
  };

  Corridor(std::shared_ptr<const Grid> grid, int episode_length, bool twins_start_anywhere);

  Spaces spaces() const override;
  std::unique_ptr<Env> clone() const override { return std::make_unique<Corridor>(*this); }
  std::unique_ptr<Env> twin(int agent) const override;
  void reset(Rng& rng) override;
  bool step(std::span<const float> actions, std::span<float> rewards, Rng& rng) override;
  void observe(std::span<float> observations) const override;
  void scripted(std::span<float> actions) const override;
  std::vector<Shape> scene() const override;
  std::vector<Measure> measures() const override;
  void state(Archive& archive) override;

  // "visits": the steps ended in each cell. A car parked on its goal is not counted again.
  Tables tables() const override;

  // conflicts.cpp
  std::vector<Survey> surveys(int agent) const override;
  bool in_conflict(int agent, std::span<const float> observation) const override;
  std::vector<float> placements() const override;

  const Grid& grid() const { return *grid_; }
  std::span<Car> cars() { return cars_; }

 private:
  using Cars = ShortList<Car, Grid::kMostCars>;

  bool is_home(const Car& car) const { return car.cell == grid_->goal(car.number); }
  bool can_be_in(int car, int cell) const { return grid_->steps_to_goal(car, cell) != Grid::kUnreachable; }

  // The other car that holds the corridor in which this cell lies, or −1.
  int holder(std::span<const Car> cars, std::size_t mover, int cell) const;

  bool can_collide(Cars cars, int mover, int agent) const;
  bool is_possible() const;

  std::shared_ptr<const Grid> grid_;
  std::vector<Car> cars_;
  int episode_length_;
  bool twins_start_anywhere_;
  std::int64_t steps_ = 0, collisions_ = 0;
  std::vector<std::int64_t> visits_;
};

}  // namespace ddma
