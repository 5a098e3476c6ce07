#include "envs/particles/particles.h"

#include <algorithm>
#include <array>

#include "core/math.h"

namespace ddma {
namespace {

constexpr float kTimeStep = 0.1F, kVelocityKept = 0.75F, kStiffness = 100, kSoftness = 0.001F;

// The rules for discrete actions declare defaults that suit the corridor. Here QMIX's values run away without
// the last four.
constexpr const char* kDiscreteDefaults =
    "gamma = 0.95 \n replay-size = 200k \n"
    "value-rate = 3e-4 \n target-every = 1000 \n double-q = true \n squash-state = true";

// The force on a body that lies `offset` from another, their radii summing to `reach`.
Point repulsion(Point offset, float reach) {
  const float d = offset.length();
  const float depth = kSoftness * math::softplus((reach - d) / kSoftness);
  return depth == 0 || d == 0 ? Point{} : offset * (kStiffness * depth / d);
}

}  // namespace

int Layout::read_learners(Options& from, int fallback) {
  return from.integer("agents", fallback, {1, kMaxAgents}, "learning agents");
}

Layout Layout::read(Options& from, int learners, int default_landmarks, int fewest_landmarks) {
  const bool discrete = from.choice("actions", "continuous", {"continuous", "discrete"},
                                    "five numbers in [-1, 1], or one of five pushes") == "discrete";
  if (discrete) from.suggest_lines(kDiscreteDefaults);
  return {learners,
          from.integer("landmarks", default_landmarks, {fewest_landmarks, kMaxAgents},
                       "landmarks; in navigation and defense the default follows --agents"),
          from.integer("episode-length", 100, {1, 100'000}, "time limit"),
          from.real("arena", 1, {0.1F, 100}, "everything starts within this of the origin, on each axis"),
          discrete};
}

Particles::Particles(const Layout& layout, Body learner, int scripted_count, Body scripted,
                     float landmark_radius)
    : bodies(layout.learners, learner),
      landmarks(layout.landmarks),
      layout_(layout),
      landmark_radius_(landmark_radius) {
  bodies.insert(bodies.end(), scripted_count, scripted);
}

Point Particles::random_point(Rng& rng, float reach) const {
  return Point{rng.uniform(-reach, reach), rng.uniform(-reach, reach)} * layout_.arena;
}

void Particles::place_landmarks(Rng& rng) {
  for (Point& landmark : landmarks) landmark = random_point(rng, landmark_radius_ > 0 ? 0.9F : 1);
}

void Particles::reset(Rng& rng) {
  for (Body& body : bodies) {
    body.position = random_point(rng, 1);
    body.velocity = {};
  }
  place_landmarks(rng);
  collisions_ = contacts_ = 0;
}

bool Particles::step(std::span<const float> actions, std::span<float> rewards, Rng& rng) {
  std::array<Point, kMaxAgents> pushes;
  for (std::size_t i = 0; i + layout_.learners < bodies.size(); ++i) {
    pushes[i] = {rng.uniform(-1, 1), rng.uniform(-1, 1)};
  }
  advance(actions, pushes, rewards);
  return false;
}

void Particles::advance(std::span<const float> actions, std::span<const Point> pushes,
                        std::span<float> rewards) {
  const int learners = layout_.learners, count = static_cast<int>(bodies.size());
  for (int i = 0; i < count; ++i) {
    Body& body = bodies[i];
    const auto pair = [&](int k) { return actions[i * kActions + k] - actions[i * kActions + k + 1]; };
    Point force = (i < learners ? Point{pair(1), pair(3)} : pushes[i - learners]) * body.acceleration;
    for (const Body& other : bodies) {
      if (&other != &body) {
        force = force + repulsion(body.position - other.position, body.radius + other.radius);
      }
    }
    for (const Point& landmark : landmarks) {
      if (landmark_radius_ == 0) break;
      force = force + repulsion(body.position - landmark, body.radius + landmark_radius_);
    }
    body.velocity = body.velocity * kVelocityKept + force * kTimeStep;
    const float speed = body.velocity.length();
    if (speed > body.speed_limit) body.velocity = body.velocity * (body.speed_limit / speed);
  }
  for (Body& body : bodies) body.position = body.position + body.velocity * kTimeStep;

  const float shared = team_reward();
  for (int i = 0; i < learners; ++i) {
    rewards[i] = shared + own_reward(i);
    for (int j = i + 1; j < count; ++j) (j < learners ? collisions_ : contacts_) += touching(i, j) ? 1 : 0;
  }
}

void Particles::observe(std::span<float> observations) const {
  ObservationWriter out{observations.data()};
  for (int i = 0; i < layout_.learners; ++i) {
    out.add(bodies[i].velocity);
    out.add(bodies[i].position);
    observe_world(i, out);
  }
}

void Particles::observe_others(int learner, int first, ObservationWriter& out) const {
  for (int j = 0; j < layout_.learners; ++j) {
    if (j != learner) out.add(relative(learner, bodies[first + j].position));
  }
}

bool Particles::touching(int a, int b) const {
  return distance(bodies[a].position, bodies[b].position) < bodies[a].radius + bodies[b].radius;
}

int Particles::learners_touching(int body) const {
  int count = 0;
  for (int j = 0; j < layout_.learners; ++j) count += j != body && touching(body, j) ? 1 : 0;
  return count;
}

void Particles::steer(int learner, Point target, Point target_velocity, std::span<float> actions) const {
  constexpr float kGain = 5, kBrakingTime = 0.2F;
  const Point closing = bodies[learner].velocity - target_velocity;
  const Point wish = (relative(learner, target) - closing * kBrakingTime) * kGain;
  const float x = std::clamp(wish.x, -1.0F, 1.0F), y = std::clamp(wish.y, -1.0F, 1.0F);
  std::array action = {0.0F, x, -x, y, -y};
  if (layout_.discrete) {
    constexpr float kLeastWish = 0.2F;
    const std::array merit = {kLeastWish, wish.x, -wish.x, wish.y, -wish.y};
    action = {};
    action[std::max_element(merit.begin(), merit.end()) - merit.begin()] = 1;
  }
  std::copy(action.begin(), action.end(), actions.begin() + std::ptrdiff_t{learner} * kActions);
}

std::vector<Shape> Particles::scene() const {
  using Kind = Shape::Kind;
  std::vector<Shape> shapes;
  const bool solid = landmark_radius_ > 0;
  for (const Point& landmark : landmarks) {
    shapes.push_back({solid ? Kind::kObstacle : Kind::kLandmark, landmark.x, -landmark.y,
                      solid ? landmark_radius_ : 0.05F});
  }
  for (int i = 0; i < static_cast<int>(bodies.size()); ++i) {
    const bool learns = i < layout_.learners;
    shapes.push_back({learns ? Kind::kLearner : Kind::kScripted, bodies[i].position.x, -bodies[i].position.y,
                      bodies[i].radius, learns ? i : -1});
  }
  return shapes;
}

// Everything is at rest, where three episodes start.
std::vector<Survey> Particles::surveys(int agent) const {
  constexpr int kSide = 21;
  const float spacing = 2 * layout_.arena / (kSide - 1);
  const std::unique_ptr<Env> copy = clone();
  auto& world = dynamic_cast<Particles&>(*copy);
  std::vector<Survey> all;
  for (int start = 1; start <= 3; ++start) {
    Rng rng(start);
    world.reset(rng);
    Survey survey = {
        "Start " + to_text(start), world.scene(), spacing, {"none", "right", "left", "up", "down"}};
    for (int k = 0; k < kSide * kSide; ++k) {
      const int row = k / kSide, col = k % kSide;
      const float x = static_cast<float>(col) * spacing - layout_.arena,
                  y = static_cast<float>(row) * spacing - layout_.arena;
      world.bodies[agent].position = {x, -y};
      survey.places.push_back({row, col, x, y});
      world.append_observations(survey.observations);
    }
    all.push_back(survey);
  }
  return all;
}

void Particles::state(Archive& archive) {
  for (Body& body : bodies) archive(body.position, body.velocity);
  archive(landmarks);
  archive.bounded(collisions_, 0);
  archive.bounded(contacts_, 0);
}

}  // namespace ddma
