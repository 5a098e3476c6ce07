// Predator and Prey: the learners chase one wandering prey among solid landmarks.
#include "envs/particles/particles.h"
#include "envs/tasks.h"

namespace ddma {
namespace {

constexpr Body kPredator = {.radius = 0.075F, .acceleration = 3, .speed_limit = 1};
constexpr Body kPrey = {.radius = 0.05F, .acceleration = 4, .speed_limit = 1.3F};
constexpr float kObstacleRadius = 0.2F, kCatchReward = 10;

class PredatorPrey : public Particles {
 public:
  explicit PredatorPrey(const Layout& layout) : Particles(layout, kPredator, 1, kPrey, kObstacleRadius) {}

  Spaces spaces() const override {
    const int n = layout_.learners;
    return {n, 8 + 2 * layout_.landmarks, 2 * (n - 1), layout_.discrete, layout_.episode_length};
  }

  std::unique_ptr<Env> clone() const override { return std::make_unique<PredatorPrey>(*this); }
  std::unique_ptr<Env> twin(int /*agent*/) const override {
    return std::make_unique<PredatorPrey>(layout_.alone());
  }

  void scripted(std::span<float> actions) const override {
    for (int i = 0; i < layout_.learners; ++i) steer(i, prey().position, prey().velocity, actions);
  }

  std::vector<Measure> measures() const override {
    return {{"catches", static_cast<double>(contacts_)}, {"collisions", static_cast<double>(collisions_)}};
  }

 private:
  const Body& prey() const { return bodies.back(); }

  float team_reward() const override {
    return kCatchReward * static_cast<float>(learners_touching(layout_.learners));
  }

  void observe_world(int learner, ObservationWriter& out) const override {
    for (const Point& landmark : landmarks) out.add(relative(learner, landmark));
    out.add(relative(learner, prey().position));
    out.add(prey().velocity);
    observe_others(learner, 0, out);
  }
};

}  // namespace

std::unique_ptr<Env> make_predator_prey(Options& from) {
  return std::make_unique<PredatorPrey>(Layout::read(from, Layout::read_learners(from, 3), 2, 0));
}

}  // namespace ddma
