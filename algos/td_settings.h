// The settings that every rule with a replay and a one-step target has.
#pragma once

#include "algos/method.h"
#include "algos/schedule.h"

namespace ddma {

struct TdSettings {
  float gamma;
  int batch, replay_size;
  Schedule epsilon;

  // The present values are the defaults.
  void read(Options& from, const std::string& epsilon_ticks) {
    gamma = from.real("gamma", gamma, {0, 1}, "discount");
    batch = from.integer("batch", batch, {1, 65'536}, "transitions in an update");
    replay_size = from.integer("replay-size", replay_size, {1, 100'000'000}, "transitions kept");
    epsilon = Schedule::read(from, "epsilon", epsilon, 1, "chance of a uniform action", epsilon_ticks);
  }

  // With networks of this many weights for each agent, and an update that passes each row through them so
  // often.
  Cost cost(const Spaces& spaces, double weights, double units, double passes,
            double updates_per_step) const {
    const double transition = Replay::floats_per_transition(spaces);
    // Weights come with a target and two moments, and noisy layers double them.
    const double floats =
        8 * spaces.agents * weights + batch * (4 * transition + 200 * spaces.agents + 8 * units);
    return {2 * spaces.agents * weights * passes * batch * spaces.distinct_share * updates_per_step,
            sizeof(float) * floats, sizeof(float) * transition, static_cast<double>(replay_size)};
  }
};

}  // namespace ddma
