// Collision Corridor (Fig. 6): each car drives to its goal, and a corridor holds one car at a time.
#pragma once

#include "envs/corridor/grid.h"
#include "envs/env.h"

namespace ddma {

class Corridor : public Env {
 public:
  struct Car {
    int number;  // on the map
    int cell;
  };

  // `cars` lists who drives: both, or one in a twin.
  Corridor(std::shared_ptr<const Grid> grid, const std::vector<int>& cars, int episode_length);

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

  const Grid& grid() const { return *grid_; }
  std::span<Car> cars() { return cars_; }

 private:
  bool is_home(const Car& car) const { return car.cell == grid_->goal(car.number); }

  // Whether a move would enter the corridor that the other car is in.
  bool collides(int to, int other_cell) const;

  std::shared_ptr<const Grid> grid_;
  std::vector<Car> cars_;
  int episode_length_;
  std::int64_t steps_ = 0, collisions_ = 0;
  std::vector<std::int64_t> visits_;
};

}  // namespace ddma
