// A task of your own, with a twin, a scripted policy and a scene. Every command then works on it:
//
//   build/examples/own_task sweep --env lanes --algo ddma,maddpg --seeds 2
//
// Lanes: two walkers on a line each head for a goal of their own, and pay for being close to each other.
#include <algorithm>
#include <cmath>

#include "experiments/cli/cli.h"
#include "experiments/paper/paper.h"

namespace {

using namespace ddma;

class Lanes : public Env {
 public:
  Lanes(int walkers, float crowding_cost)
      : positions_(walkers), goals_(walkers), crowding_cost_(crowding_cost) {}

  // Own part: position, and the way to the goal. Others part: the way to the other walker.
  Spaces spaces() const override {
    return {.agents = walkers(), .own = 2, .others = walkers() - 1, .discrete = false, .episode_length = 25};
  }

  std::unique_ptr<Env> clone() const override { return std::make_unique<Lanes>(*this); }
  std::unique_ptr<Env> twin(int /*agent*/) const override {
    return std::make_unique<Lanes>(1, crowding_cost_);
  }

  void reset(Rng& rng) override {
    for (float& position : positions_) position = rng.uniform(-1, 1);
    for (float& goal : goals_) goal = rng.uniform(-1, 1);
  }

  // Only the first number of an action is used: the speed.
  bool step(std::span<const float> actions, std::span<float> rewards, Rng& /*rng*/) override {
    for (std::size_t i = 0; i < positions_.size(); ++i) positions_[i] += kStride * actions[i * kActions];
    const bool crowded = walkers() == 2 && std::abs(positions_[0] - positions_[1]) < 2 * kRadius;
    for (int i = 0; i < walkers(); ++i) rewards[i] = -std::abs(to_goal(i)) - (crowded ? crowding_cost_ : 0);
    return false;
  }

  void observe(std::span<float> observations) const override {
    auto out = observations.begin();
    for (int i = 0; i < walkers(); ++i) {
      *out++ = positions_[i];
      *out++ = to_goal(i);
      if (walkers() == 2) *out++ = positions_[1 - i] - positions_[i];
    }
  }

  void scripted(std::span<float> actions) const override {
    std::fill(actions.begin(), actions.end(), 0.0F);
    for (int i = 0; i < walkers(); ++i) {
      actions[std::size_t{kActions} * i] = std::clamp(to_goal(i) / kStride, -1.F, 1.F);
    }
  }

  std::vector<Shape> scene() const override {
    std::vector<Shape> shapes;
    for (int i = 0; i < walkers(); ++i) {
      shapes.push_back({Shape::Kind::kLandmark, goals_[i], 0, kRadius, i});
      shapes.push_back({Shape::Kind::kLearner, positions_[i], 0, kRadius, i});
    }
    return shapes;
  }

  std::vector<Measure> measures() const override {
    return {{"walker 0's last distance", std::abs(to_goal(0))}};
  }

  void state(Archive& archive) override { archive(positions_, goals_); }

 private:
  static constexpr float kStride = 0.2F, kRadius = 0.05F;

  int walkers() const { return static_cast<int>(positions_.size()); }
  float to_goal(int i) const { return goals_[i] - positions_[i]; }

  std::vector<float> positions_, goals_;
  float crowding_cost_;
};

std::unique_ptr<Env> make_lanes(Options& from) {
  return std::make_unique<Lanes>(
      2, from.real("crowding-cost", 1, {0, 100}, "paid by both walkers when they touch"));
}

constexpr Task kLanes = {.name = "lanes",
                         .summary = "two walkers share a line",
                         .make = make_lanes,
                         .defaults = "steps = 10k \n pretrain-steps = 10k",
                         .quick_steps = 2000};

}  // namespace

int main(int argc, char** argv) {
  const Program program = {.tasks = {kCorridor, kNavigation, kPredatorPrey, kDefense, kLanes},
                           .methods = {kDdma, kDdmaE, kDdmaN, kMapg, kVdn, kQmix, kMaddpg, kMaac, kG2anet,
                                       kNoisyMaddpg, kIddpg, kIql, kIppo, kMappo},
                           .protocols = {kPaper, kReleased, kTuned},
                           .figures = {kFig5a, kFig5b, kFig6a, kFig6b, kFig7a, kFig7b, kFig7c, kFig7d}};
  return run_command_line(program, argc, argv);
}
