#include "experiments/training.h"

#include <algorithm>
#include <cmath>

#include "core/errors.h"

namespace ddma {

Training::Training(const Env& task, const LoopSettings& loop, const Rng& root, std::uint64_t seed,
                   const MakeLearner& make_learner)
    : env_(task.clone()),
      loop_(loop),
      seed_(seed),
      world_rng_(root.fork(Stream::kWorld)),
      work_(task.spaces(), loop.steps, root),
      learner_(make_learner(work_)),
      greedy_(greedy_policy(*learner_)),
      observations_(static_cast<std::size_t>(work_.spaces.agents) * work_.spaces.observation()),
      actions_(static_cast<std::size_t>(work_.spaces.agents) * kActions),
      rewards_(work_.spaces.agents),
      next_observations_(observations_.size()),
      curve_(join({"step", "return", Diagnostics::kHeader}, ",") + "\n") {
  env_->reset(world_rng_);
  if (loop_.eval_every > 0) evaluate();
}

void Training::step() {
  env_->observe(observations_);
  choose_actions();
  const bool at_goal = env_->step(actions_, rewards_, world_rng_);
  env_->observe(next_observations_);

  // A time limit ends the episode, but not the value recursion.
  const bool ends_episode = ++episode_steps_ >= loop_.episode_length || at_goal;
  ++clock_.steps;
  if (ends_episode) {
    ++clock_.episodes;
    episode_steps_ = 0;
    env_->reset(world_rng_);
  }
  learner_->learn({observations_, actions_, rewards_, next_observations_, at_goal, ends_episode}, clock_);
  if (loop_.eval_every > 0 && clock_.steps % loop_.eval_every == 0) evaluate();
}

void Training::choose_actions() {
  const Tape::Scope scope(work_.tape);
  const Observations o = Observations::from(work_.tape, work_.spaces, observations_.data(), 1);
  for (int i = 0; i < work_.spaces.agents; ++i) {
    const Exploration exploration = learner_->exploration(i, o[i], clock_);
    learner_->act(i, o[i], exploration, std::span(actions_).subspan(std::size_t{kActions} * i, kActions));
    work_.diagnostics.add(Diagnostics::kEpsilon, exploration.epsilon);
    if (!work_.spaces.discrete) work_.diagnostics.add(Diagnostics::kSigma, exploration.sigma);
  }
  if (!std::all_of(actions_.begin(), actions_.end(), [](float a) { return std::isfinite(a); })) {
    throw Diverged("an action is not finite");
  }
}

void Training::evaluate() {
  const Rng rng = evaluation_rng(seed_, clock_.steps);
  const auto score = static_cast<float>(mean_return(play_episodes(*env_, greedy_, rng, loop_.eval_episodes)));
  if (!std::isfinite(score)) throw Diverged("the return is not finite");
  curve_ += to_text(clock_.steps) + "," + to_text(score) + work_.diagnostics.take_cells() + "\n";
}

void Training::state(Archive& archive) {
  archive.bounded(clock_.steps, 0, loop_.steps);
  archive.bounded(clock_.episodes, 0, clock_.steps);
  archive.bounded(episode_steps_, 0, loop_.episode_length);
  archive(*env_, world_rng_, work_, *learner_, curve_);
}

}  // namespace ddma
