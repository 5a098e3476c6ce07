#include "experiments/run.h"

#include "core/errors.h"

namespace ddma {

Experts::Experts(const RunSettings& settings) {
  for (int twin = 0; settings.pretraining && twin < settings.spaces.twins; ++twin) {
    policies.emplace_back(settings.learner.rule, settings.spaces.own);
  }
}

void Experts::state(Archive& archive) {
  archive.expect(static_cast<std::int64_t>(policies.size()));
  archive(policies, scores);
}

Run::Run(RunSettings settings, std::optional<Experts> pretrained)
    : settings_(std::move(settings)),
      experts_(pretrained ? std::move(*pretrained) : Experts(settings_)),
      twins_done_(pretrained ? settings_.spaces.twins : 0) {
  begin_stage();
}

void Run::begin_stage() {
  const Rng root(settings_.seed);
  if (!pretraining()) {
    training_.emplace(*settings_.env, settings_.loop, root, settings_.seed, [&](Workspace& work) {
      return make_learner(settings_.learner, experts_.policies, work);
    });
    return;
  }
  const Pretraining& p = *settings_.pretraining;
  training_.emplace(*settings_.env->twin(twins_done_), p.loop,
                    root.fork(Stream::kPretraining).fork(twins_done_), settings_.seed,
                    [&](Workspace& work) { return make_actor_critic(settings_.learner.base, p.rule, work); });
}

// Keeps the twin's networks, and scores them beside a random policy.
void Run::keep_expert() {
  constexpr int kEpisodes = 100;
  auto& single = dynamic_cast<ActorCritic&>(training_->learner());
  experts_.policies[twins_done_].actor->weights.copy_from(single.actor(0).weights());
  experts_.policies[twins_done_].critic->weights.copy_from(single.critic(0).weights());
  const auto score = [&](const Policy& policy) {
    const Rng rng = evaluation_rng(settings_.seed);
    return to_text(static_cast<float>(mean_return(play_episodes(training_->env(), policy, rng, kEpisodes))));
  };
  experts_.scores += join({to_text(twins_done_), to_text(training_->steps()), score(greedy_policy(single)),
                           score(yardstick_policy("random", settings_.seed))},
                          ",") +
                     "\n";
  ++twins_done_;
}

void Run::step() {
  try {
    if (!training_->finished()) return training_->step();
    keep_expert();
    begin_stage();
  } catch (const Diverged& cause) {
    const std::string step = training_ ? to_text(training_->steps()) : "0";
    throw Diverged(settings_.title() + ", diverged at " + (pretraining() ? "pre-training step " : "step ") +
                   step + ": " + cause.what() + "; try lower rates");
  }
}

void Run::finish() {
  while (!finished()) step();
}

void Run::state(Archive& archive) {
  const int before = twins_done_;
  archive(experts_);
  archive.bounded(twins_done_, 0, static_cast<std::int64_t>(experts_.policies.size()));
  if (twins_done_ != before) begin_stage();
  archive(*training_);
}

// Each network is taken to be a plain stack; an attention critic, two layers for each agent.
Footprint estimate_footprint(const RunSettings& settings) {
  const Spaces& spaces = settings.spaces;
  const RuleSettings& rule = settings.learner.rule;
  const double agents = spaces.agents, steps = static_cast<double>(settings.loop.steps);
  const double pairs = agents * (spaces.own + kActions), a = rule.actor.width, c = rule.critic.width;
  const bool attends = rule.critic.depth == 0 && !spaces.discrete;
  const double branches = settings.learner.ddma ? 2 : 1,
               critic_layers = attends ? 2 * agents + 1 : rule.critic.depth;
  const double actor = a * (spaces.observation() + branches * a * (rule.actor.depth - 1) + kActions);
  const double critic = c * (pairs + branches * c * std::max(critic_layers - 1, 0.0));

  const double updates = rule.update_every > 0
                             ? 1.0 / rule.update_every
                             : 1.0 * rule.rounds / rule.phase_episodes / settings.loop.episode_length;
  const double transition = Replay::floats_per_transition(spaces);
  double flops_per_step = 2 * agents * updates * rule.batch * (4 * actor + 6 * critic);
  // Weights come with a target and two moments, and noisy layers double them.
  double floats =
      8 * agents * (actor + (attends ? c * (pairs + 5 * c) : critic)) + 4 * (actor + critic) +
      std::min<double>(rule.replay_size, steps + static_cast<double>(settings.pretraining_steps())) *
          transition +
      rule.batch *
          (4 * transition + 200 * agents + 8 * branches * (a * rule.actor.depth + c * critic_layers));
  if (settings.learner.ddma && settings.learner.ddma->focus) {
    const FocusSettings& focus = *settings.learner.ddma->focus;
    const double width = focus.detector.width, detector = width * (spaces.observation() + width);
    const double rows = std::min<double>(focus.window, steps);
    if (!spaces.discrete)
      flops_per_step += 12 * agents * detector * focus.detector.batch * focus.detector.steps / focus.every;
    floats += 4 * agents * detector + rows * (3 * spaces.observation() + 64) +
              16 * width * std::min<double>(rows, focus.detector.batch);
  }
  const double curve_bytes = 300 * steps / settings.loop.eval_every;
  const double twin_steps = static_cast<double>(settings.pretraining_steps()) / (3 * agents);
  return {4 * floats + curve_bytes + 3e7, flops_per_step * (steps + twin_steps)};
}

}  // namespace ddma
