// Individual Defense: landmark i is the goal of defender i and of the wandering intruder i.
#include "envs/particles/particles.h"
#include "envs/tasks.h"

namespace ddma {
namespace {

constexpr Body kDefender = {.radius = 0.075F, .acceleration = 5};
constexpr Body kIntruder = {.radius = 0.05F, .acceleration = 5};

class Defense : public Particles {
 public:
  explicit Defense(const Layout& layout) : Particles(layout, kDefender, layout.learners, kIntruder, 0) {}

  Spaces spaces() const override {
    const int n = layout_.learners;
    return {n, 6 + 2 * layout_.landmarks, 4 * (n - 1), layout_.discrete, layout_.episode_length};
  }

  std::unique_ptr<Env> clone() const override { return std::make_unique<Defense>(*this); }
  std::unique_ptr<Env> twin(int /*agent*/) const override {
    return std::make_unique<Defense>(layout_.alone());
  }

  void scripted(std::span<float> actions) const override {
    for (int i = 0; i < layout_.learners; ++i) steer(i, landmarks[i], {}, actions);
  }

  std::vector<Measure> measures() const override {
    double held = 0;
    for (int i = 0; i < layout_.learners; ++i) held += lead(i) > 0 ? 1 : 0;
    return {{"collisions", static_cast<double>(collisions_)}, {"goals held at the end", held}};
  }

 private:
  Point intruder(int defender) const { return bodies[layout_.learners + defender].position; }

  // How much nearer to the goal a defender is than its intruder.
  float lead(int i) const {
    return distance(intruder(i), landmarks[i]) - distance(bodies[i].position, landmarks[i]);
  }

  float own_reward(int learner) const override {
    return lead(learner) - static_cast<float>(learners_touching(learner));
  }

  void observe_world(int learner, ObservationWriter& out) const override {
    out.add(relative(learner, landmarks[learner]));
    for (int j = 0; j < layout_.landmarks; ++j) {
      if (j != learner) out.add(relative(learner, landmarks[j]));
    }
    out.add(relative(learner, intruder(learner)));
    observe_others(learner, 0, out);
    observe_others(learner, layout_.learners, out);
  }
};

}  // namespace

std::unique_ptr<Env> make_defense(Options& from) {
  const int learners = Layout::read_learners(from, 2);
  return std::make_unique<Defense>(Layout::read(from, learners, learners, learners));
}

}  // namespace ddma
