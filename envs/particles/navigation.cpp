// Cooperative Navigation: the learners cover the landmarks without touching each other.
#include <algorithm>

#include "envs/particles/assignment.h"
#include "envs/particles/particles.h"
#include "envs/tasks.h"

namespace ddma {
namespace {

constexpr Body kAgent = {.radius = 0.15F, .acceleration = 5};
constexpr float kLandmarkSpacing = 0.22F;

// Whose distance a learner pays for.
enum class Aim : std::uint8_t { kAllLandmarks, kNearestLandmark, kAssignedLandmark };

struct Rules {
  bool self_touch;
  Aim twin_aim;
  bool is_twin = false;
  int assigned = 0;
};

class Navigation : public Particles {
 public:
  Navigation(const Layout& layout, Rules rules) : Particles(layout, kAgent, 0, {}, 0), rules_(rules) {}

  Spaces spaces() const override {
    const int n = layout_.learners, twins = rules_.twin_aim == Aim::kAssignedLandmark ? n : 1;
    return {n, 4 + 2 * layout_.landmarks, 2 * (n - 1), layout_.discrete, layout_.episode_length, twins};
  }

  std::unique_ptr<Env> clone() const override { return std::make_unique<Navigation>(*this); }

  std::unique_ptr<Env> twin(int agent) const override {
    const Rules alone = {rules_.self_touch, rules_.twin_aim, true, agent % layout_.landmarks};
    return std::make_unique<Navigation>(layout_.alone(), alone);
  }

  void scripted(std::span<float> actions) const override {
    std::vector<Point> positions;
    for (const Body& body : bodies) positions.push_back(body.position);
    const std::vector<int> landmark = shortest_assignment(positions, landmarks);
    for (int i = 0; i < layout_.learners; ++i) {
      steer(i, landmark[i] < 0 ? positions[i] : landmarks[landmark[i]], {}, actions);
    }
  }

  std::vector<Measure> measures() const override {
    const auto covered = std::count_if(landmarks.begin(), landmarks.end(), [&](Point landmark) {
      return nearest_learner(landmark) < kAgent.radius;
    });
    return {{"collisions", static_cast<double>(collisions_)},
            {"landmarks covered at the end", static_cast<double>(covered)}};
  }

 private:
  // All are redrawn until they are well apart. A crowded arena would never get there, so after some rounds
  // only the offenders are redrawn, and in the end they are left as they fall.
  void place_landmarks(Rng& rng) override {
    constexpr int kWholeRounds = 20, kSingleTries = 100;
    const auto crowded = [&](const Point& landmark) {
      return std::any_of<const Point*>(landmarks.data(), &landmark, [&](Point earlier) {
        return distance(earlier, landmark) <= kLandmarkSpacing;
      });
    };
    for (int round = 0; round < kWholeRounds; ++round) {
      Particles::place_landmarks(rng);
      if (rules_.is_twin || std::none_of(landmarks.begin(), landmarks.end(), crowded)) return;
    }
    for (Point& landmark : landmarks) {
      for (int tries = 0; tries < kSingleTries && crowded(landmark); ++tries) landmark = random_point(rng, 1);
    }
  }

  float nearest_learner(Point landmark) const {
    float nearest = distance(bodies[0].position, landmark);
    for (const Body& body : bodies) nearest = std::min(nearest, distance(body.position, landmark));
    return nearest;
  }

  float team_reward() const override {
    const Aim aim = rules_.is_twin ? rules_.twin_aim : Aim::kAllLandmarks;
    if (aim == Aim::kAssignedLandmark) return -nearest_learner(landmarks[rules_.assigned]);
    float sum = 0, least = std::numeric_limits<float>::infinity();
    for (const Point& landmark : landmarks) {
      const float gap = nearest_learner(landmark);
      sum += gap;
      least = std::min(least, gap);
    }
    return aim == Aim::kAllLandmarks ? -sum : -least;
  }

  float own_reward(int learner) const override {
    return -static_cast<float>(learners_touching(learner) + (rules_.self_touch ? 1 : 0));
  }

  void observe_world(int learner, ObservationWriter& out) const override {
    for (const Point& landmark : landmarks) out.add(relative(learner, landmark));
    observe_others(learner, 0, out);
  }

  Rules rules_;
};

}  // namespace

std::unique_ptr<Env> make_navigation(Options& from) {
  const int learners = Layout::read_learners(from, 3);
  const Layout layout = Layout::read(from, learners, learners, 1);
  const bool self_touch = from.boolean("self-touch", false, "charge each agent 1 a step for touching itself");
  const std::string aim = from.choice("twin-reward", "all", {"all", "nearest", "assigned"},
                                      "which landmarks' distances the twin pays; assigned gives agent i its "
                                      "own twin, for landmark i");
  const Aim twin_aim = aim == "all"       ? Aim::kAllLandmarks
                       : aim == "nearest" ? Aim::kNearestLandmark
                                          : Aim::kAssignedLandmark;
  return std::make_unique<Navigation>(layout, Rules{self_touch, twin_aim});
}

}  // namespace ddma
