#include "experiments/footprint.h"

#include <algorithm>

namespace ddma {
namespace {

// Each network is taken to be a plain stack; an attention critic, two layers for each agent.
Footprint of_rule(const RunSettings& settings, double steps) {
  const Spaces& spaces = settings.spaces;
  const RuleSettings& rule = settings.learner.rule;
  const double agents = spaces.agents, a = rule.actor.width, c = rule.critic.width;
  const double twin_steps =
      settings.pretraining ? static_cast<double>(settings.pretraining->loop.steps) * spaces.twins : 0;
  const bool attends = rule.critic.depth == 0 && !spaces.discrete;
  const double branches = settings.learner.ddma ? 2 : 1;
  const double critic_layers = attends ? 2 * agents + 1 : rule.critic.depth;

  // Multiply-adds for one row. An update makes about 4 passes through the actor and 6 through the critic.
  const double pairs = agents * (spaces.own + kActions);
  const double actor = a * (spaces.observation() + branches * a * (rule.actor.depth - 1) + kActions);
  const double critic = c * (pairs + branches * c * std::max(critic_layers - 1, 0.0));
  const double updates_per_step =
      rule.update_every > 0 ? 1.0 / rule.update_every
                            : 1.0 * rule.rounds / rule.phase_episodes / settings.loop.episode_length;

  // Floats. Weights come with a target and two moments, and noisy layers double them.
  const double weights =
      8 * agents * (actor + (attends ? c * (pairs + 5 * c) : critic)) + 4 * (actor + critic);
  const double transition = Replay::floats_per_transition(spaces);
  const double replay = std::min<double>(rule.replay_size, steps + twin_steps) * transition;
  const double activations = 8 * branches * (a * rule.actor.depth + c * critic_layers);
  const double batch = rule.batch * (4 * transition + 200 * agents + activations);

  // A twin's step costs about a third of one agent's in the team.
  return {sizeof(float) * (weights + replay + batch), 2 * agents * updates_per_step * rule.batch *
                                                          (4 * actor + 6 * critic) *
                                                          (steps + twin_steps / (3 * agents))};
}

// On the grid few rows are distinct, and the fits cost little.
Footprint of_detectors(const FocusSettings& focus, const Spaces& spaces, double steps) {
  const double width = focus.detector.width, weights = width * (spaces.observation() + width);
  const double rows = std::min<double>(focus.window, steps);
  const double window = rows * (3 * spaces.observation() + 64);
  const double batch = 16 * width * std::min<double>(rows, focus.detector.batch);
  const double fit_flops = 12 * spaces.agents * weights * focus.detector.batch * focus.detector.steps;
  return {sizeof(float) * (4 * spaces.agents * weights + window + batch),
          spaces.discrete ? 0 : fit_flops * steps / focus.every};
}

}  // namespace

Footprint estimate_footprint(const RunSettings& settings) {
  constexpr double kProgramBytes = 3e7, kCurveBytesPerRow = 300;
  const auto steps = static_cast<double>(settings.loop.steps);
  const auto& ddma = settings.learner.ddma;
  const Footprint rule = of_rule(settings, steps);
  const Footprint detectors =
      ddma && ddma->focus ? of_detectors(*ddma->focus, settings.spaces, steps) : Footprint{};
  return {rule.bytes + detectors.bytes + kCurveBytesPerRow * steps / settings.loop.eval_every + kProgramBytes,
          rule.flops + detectors.flops};
}

}  // namespace ddma
