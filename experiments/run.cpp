#include "experiments/run.h"

#include "core/csv.h"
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
  experts_.scores +=
      csv_line({to_text(twins_done_), to_text(training_->steps()), score(greedy_policy(single)),
                score(yardstick_policy("random", settings_.seed))});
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

}  // namespace ddma
