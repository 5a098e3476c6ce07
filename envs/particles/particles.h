// The physics that the three particle tasks share: discs of mass 1 on an unbounded plane.
#pragma once

#include <cmath>
#include <limits>

#include "core/options.h"
#include "envs/env.h"

namespace ddma {

struct Point {
  float x = 0, y = 0;

  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(float scale) const { return {x * scale, y * scale}; }
  float length() const { return std::sqrt(x * x + y * y); }
  void state(Archive& archive) { archive(x, y); }
};

inline float distance(Point a, Point b) { return (a - b).length(); }

struct Body {
  float radius, acceleration;
  float speed_limit = std::numeric_limits<float>::infinity();
  Point position{}, velocity{};
};

// How big a particle task is.
struct Layout {
  int learners, landmarks, episode_length;
  float arena;    // everything starts in [−arena, arena]²
  bool discrete;  // an action is one of the unit vectors

  static int read_learners(Options& from, int fallback);
  static Layout read(Options& from, int learners, int default_landmarks, int fewest_landmarks);
  Layout alone() const { return {1, landmarks, episode_length, arena, discrete}; }
};

// Appends points to an observation.
struct ObservationWriter {
  float* next;

  void add(Point point) {
    *next++ = point.x;
    *next++ = point.y;
  }
};

class Particles : public Env {
 public:
  void reset(Rng& rng) override;
  bool step(std::span<const float> actions, std::span<float> rewards, Rng& rng) override;
  void observe(std::span<float> observations) const override;
  std::vector<Shape> scene() const override;
  std::vector<Survey> surveys(int agent) const override;
  void state(Archive& archive) override;

  // A step, given the scripted bodies' pushes.
  void advance(std::span<const float> actions, std::span<const Point> pushes, std::span<float> rewards);

  std::vector<Body> bodies;  // learners first, then scripted ones
  std::vector<Point> landmarks;

 protected:
  // Landmarks with a radius are solid obstacles.
  Particles(const Layout& layout, Body learner, int scripted_count, Body scripted, float landmark_radius);

  virtual void place_landmarks(Rng& rng);

  // A learner's reward is the sum of these two.
  virtual float team_reward() const { return 0; }
  virtual float own_reward(int /*learner*/) const { return 0; }

  // Everything after a learner's own velocity and position.
  virtual void observe_world(int learner, ObservationWriter& out) const = 0;

  Point relative(int learner, Point to) const { return to - bodies[learner].position; }
  bool touching(int a, int b) const;
  int learners_touching(int body) const;
  Point random_point(Rng& rng, float reach) const;

  // The positions of bodies first, ..., first + learners − 1, bar number `learner` among them.
  void observe_others(int learner, int first, ObservationWriter& out) const;

  // The scripted policy: full power toward a point, braking in time to stop there. With discrete actions, the
  // push nearest to that.
  void steer(int learner, Point target, Point target_velocity, std::span<float> actions) const;

  Layout layout_;
  std::int64_t collisions_ = 0;  // pairs of learners that touch, summed over the episode's steps
  std::int64_t contacts_ = 0;    // the same for a learner and a scripted body

 private:
  float landmark_radius_;
};

}  // namespace ddma
