// Drives a method's Learner by hand, on a task or on transitions that a test makes up.
#pragma once

#include "algos/methods.h"
#include "tests/helpers.h"

namespace ddma::test {

inline MethodSettings method_settings(const std::string& method, const Spaces& spaces,
                                      const std::string& line) {
  Options options = flags(line);
  const MethodSettings settings = MethodSettings::read(*find_named(methods(), method), spaces, options);
  options.reject_unread(method);
  return settings;
}

// One for each twin, with random weights in place of a pre-training.
inline std::vector<Expert> random_experts(const RuleSettings& settings, const Spaces& spaces) {
  std::vector<Expert> experts;
  Rng rng(77);
  for (int i = 0; i < spaces.twins; ++i) {
    const Expert& expert = experts.emplace_back(settings, spaces.own);
    for (Network* network : {expert.actor.get(), expert.critic.get()}) {
      for (Weights::Tensor& tensor : network->weights.tensors()) {
        randomise(tensor.node.value, rng, -0.4F, 0.4F);
      }
    }
  }
  return experts;
}

struct Trainer {
  Trainer(const std::string& method, const Spaces& spaces, const std::string& line = "",
          std::uint64_t seed = 1)
      : settings(method_settings(method, spaces, line)),
        work(spaces, 10'000, Rng(seed)),
        observations(spaces.agents * spaces.observation()),
        next_observations(observations),
        actions(spaces.agents * kActions),
        rewards(spaces.agents) {
    if (settings.base == Rule::kValueMixing) {
      learner = make_learner(settings, {}, work);
      return;
    }
    // As make_learner does, but keeping hold of the networks.
    std::unique_ptr<ActorCritic> rule = make_actor_critic(settings.base, settings.rule, work);
    base = rule.get();
    if (settings.ddma) experts = random_experts(settings.rule, spaces);
    learner = settings.ddma ? make_ddma(*settings.ddma, std::move(rule), experts, work) : std::move(rule);
  }

  Observations current(Tape& tape) const {
    return Observations::from(tape, work.spaces, observations.data(), 1);
  }

  // From `observations` to `actions`.
  void act() {
    const Tape::Scope scope(work.tape);
    const Observations o = current(work.tape);
    for (int i = 0; i < work.spaces.agents; ++i) {
      learner->act(i, o[i], learner->exploration(i, o[i], clock), {&actions[i * kActions], kActions});
    }
  }

  void learn(bool terminal, bool ends_episode) {
    ++clock.steps;
    clock.episodes += ends_episode ? 1 : 0;
    learner->learn({observations, actions, rewards, next_observations, terminal, ends_episode}, clock);
  }

  // Every episode is taken to last exactly the time limit.
  void train(Env& env, int steps) {
    const int length = work.spaces.episode_length;
    for (int step = 0; step < steps; ++step) {
      if (clock.steps % length == 0) env.reset(world);
      env.observe(observations);
      act();
      const bool terminal = env.step(actions, rewards, world);
      env.observe(next_observations);
      learn(terminal, (clock.steps + 1) % length == 0);
    }
  }

  // A column's mean since the last call.
  std::optional<double> take(Diagnostics::Column column) {
    return parse_real(split(work.diagnostics.take_cells(), ',')[1 + column]);
  }

  MethodSettings settings;
  Workspace work;
  std::vector<Expert> experts;
  std::unique_ptr<Learner> learner;
  ActorCritic* base = nullptr;
  Clock clock;
  Rng world{5};
  Floats observations, next_observations, actions, rewards;
};

}  // namespace ddma::test
