#include "envs/corridor/corridor.h"

#include <algorithm>

#include "core/csv.h"
#include "envs/tasks.h"

namespace ddma {
namespace {

constexpr const char* kPaperGrid = "0..#..1/...#.../..._.../...#.../B..#..A";
constexpr float kCollisionReward = -10, kArrivalReward = 30;
constexpr int kPretrainingPerStep = 10'000;  // of the longest route

}  // namespace

std::string read_map(const std::string& text, const std::string& file_name) {
  return Grid(split_lines(text), file_name).text();
}

std::unique_ptr<Env> make_corridor(Options& from) {
  const std::string rows = from.text("grid", kPaperGrid, "the map's rows, joined by /; --map FILE sets it");
  const auto grid = std::make_shared<const Grid>(split(rows, '/'), "grid");
  int route = 0;
  for (int car = 0; car < grid->cars(); ++car) {
    route = std::max(route, grid->steps_to_goal(car, grid->start(car)));
  }
  const int length = from.integer("episode-length", 5 * route, {1, 100'000},
                                  "time limit; on another map, 5 times the longest route");

  // From its own start, a twin finds a far goal too seldom to learn the way. On a long route its softmax can
  // saturate on a wrong move, and with little exploration a team that has lost the way does not find it
  // again.
  const bool papers = rows == kPaperGrid;
  from.settle("twin-start", papers ? "own" : "anywhere");
  from.settle("entropy-bonus", papers ? "0" : "0.2");
  from.settle("epsilon-end", papers ? "0.01" : "0.1");
  const bool anywhere =
      from.choice("twin-start", "own", {"own", "anywhere"},
                  "where a twin's episodes begin; anywhere also lengthens the default "
                  "--pretrain-steps with the route; the tuned default on other maps") == "anywhere";
  from.suggest("pretrain-steps", to_text(anywhere ? std::max(50'000, kPretrainingPerStep * route) : 50'000));
  return std::make_unique<Corridor>(grid, length, anywhere);
}

Corridor::Corridor(std::shared_ptr<const Grid> grid, int episode_length, bool twins_start_anywhere)
    : grid_(std::move(grid)),
      episode_length_(episode_length),
      twins_start_anywhere_(twins_start_anywhere),
      visits_(grid_->size()) {
  for (int number = 0; number < grid_->cars(); ++number) cars_.push_back({number, grid_->start(number)});
}

Spaces Corridor::spaces() const {
  const int agents = static_cast<int>(cars_.size()), own = grid_->rows() + grid_->cols();
  // With more cars or cells there are more states, so fewer rows of a batch are equal.
  const float distinct_share = agents > 2 || grid_->size() > 50 ? 0.85F : 0.6F;
  return {agents, own, own * (agents - 1), true, episode_length_, agents, kActions, true, distinct_share};
}

std::unique_ptr<Env> Corridor::twin(int agent) const {
  auto alone = std::make_unique<Corridor>(grid_, episode_length_, twins_start_anywhere_);
  alone->cars_ = {alone->cars_[agent]};
  return alone;
}

void Corridor::reset(Rng& rng) {
  for (Car& car : cars_) car.cell = grid_->start(car.number);
  steps_ = collisions_ = 0;
  if (!twins_start_anywhere_ || cars_.size() > 1) return;
  Car& twin = cars_[0];
  do {
    twin.cell = rng.below(grid_->size());
  } while (is_home(twin) || !can_be_in(twin.number, twin.cell));
}

int Corridor::holder(std::span<const Car> cars, std::size_t mover, int cell) const {
  for (std::size_t j = 0; grid_->corridor(cell) >= 0 && j < cars.size(); ++j) {
    if (j != mover && grid_->corridor(cars[j].cell) == grid_->corridor(cell)) return static_cast<int>(j);
  }
  return -1;
}

// The cars move in order, and each sees the result of those before it.
bool Corridor::step(std::span<const float> actions, std::span<float> rewards, Rng& /*rng*/) {
  std::fill(rewards.begin(), rewards.end(), 0.0F);
  for (std::size_t i = 0; i < cars_.size(); ++i) {
    Car& car = cars_[i];
    if (is_home(car)) continue;
    const auto action = actions.subspan(i * kActions, kActions);
    const auto chosen = std::max_element(action.begin(), action.end()) - action.begin();
    const int to = grid_->neighbour(car.cell, static_cast<int>(chosen));
    if (const int hit = holder(cars_, i, to); hit >= 0) {
      rewards[i] += kCollisionReward;
      rewards[hit] += kCollisionReward;
      ++collisions_;
    } else {
      car.cell = to;
    }
    ++visits_[car.cell];
  }
  ++steps_;
  const bool all_home = std::all_of(cars_.begin(), cars_.end(), [&](const Car& car) { return is_home(car); });
  for (float& reward : rewards) reward += all_home ? kArrivalReward : 0;
  return all_home;
}

// A car is its one-hot row, then its one-hot column. The viewer comes first, and then the others in order.
void Corridor::observe(std::span<float> observations) const {
  std::fill(observations.begin(), observations.end(), 0.0F);
  float* part = observations.data();
  for (std::size_t viewer = 0; viewer < cars_.size(); ++viewer) {
    for (std::size_t k = 0; k < cars_.size(); ++k, part += grid_->rows() + grid_->cols()) {
      const int cell = cars_[k == 0 ? viewer : k - (k <= viewer ? 1 : 0)].cell;
      part[grid_->row_of(cell)] = part[grid_->rows() + grid_->col_of(cell)] = 1;
    }
  }
}

// Each car takes a shortest route, and waits while the corridor ahead is taken.
void Corridor::scripted(std::span<float> actions) const {
  std::fill(actions.begin(), actions.end(), 0.0F);
  std::vector<Car> cars = cars_;
  for (std::size_t i = 0; i < cars.size(); ++i) {
    Car& car = cars[i];
    int best = 0;
    for (int action = 1; action < kActions; ++action) {
      const int to = grid_->neighbour(car.cell, action);
      const bool nearer = grid_->steps_to_goal(car.number, to) < grid_->steps_to_goal(car.number, car.cell);
      if (nearer && holder(cars, i, to) < 0) best = action;
    }
    actions[i * kActions + best] = 1;
    car.cell = grid_->neighbour(car.cell, best);
  }
}

std::vector<Shape> Corridor::scene() const {
  using Kind = Shape::Kind;
  std::vector<Shape> shapes;
  const auto add = [&](Kind kind, int cell, float radius, int owner) {
    const int row = grid_->row_of(cell), col = grid_->col_of(cell);
    shapes.push_back({kind, static_cast<float>(col), static_cast<float>(row), radius, owner});
  };
  for (int cell = 0; cell < grid_->size(); ++cell) {
    const Kind open = grid_->corridor(cell) >= 0 ? Kind::kCorridor : Kind::kFloor;
    add(grid_->is_wall(cell) ? Kind::kWall : open, cell, 0.5F, -1);
  }
  for (const Car& car : cars_) add(Kind::kLandmark, grid_->goal(car.number), 0.38F, car.number);
  for (const Car& car : cars_) add(Kind::kLearner, car.cell, 0.28F, car.number);
  return shapes;
}

std::vector<Measure> Corridor::measures() const {
  const auto home = std::count_if(cars_.begin(), cars_.end(), [&](const Car& car) { return is_home(car); });
  return {{"collisions", static_cast<double>(collisions_)},
          {"cars home", static_cast<double>(home)},
          {"arrival time (or the time limit)", static_cast<double>(steps_)}};
}

Tables Corridor::tables() const {
  std::string visits = "row,col,visits\n";
  for (int cell = 0; cell < grid_->size(); ++cell) {
    visits += csv_line({to_text(grid_->row_of(cell)), to_text(grid_->col_of(cell)), to_text(visits_[cell])});
  }
  return {{"visits", visits}};
}

void Corridor::state(Archive& archive) {
  for (Car& car : cars_) archive.bounded(car.cell, 0, grid_->size() - 1);
  archive.bounded(steps_, 0);
  archive.bounded(collisions_, 0);
  for (std::int64_t& count : visits_) archive.bounded(count, 0);
}

}  // namespace ddma
