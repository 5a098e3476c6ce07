#include "experiments/training.h"

#include <algorithm>
#include <cmath>

#include "core/csv.h"

namespace ddma {

Training::Training(const Env& task, const LoopSettings& loop, const Rng& root, std::uint64_t seed,
                   const MakeLearner& make_learner, std::span<const Expert> experts)
    : env_(task.clone()),
      loop_(loop),
      seed_(seed),
      world_rng_(root.fork(Stream::kWorld)),
      work_(*env_, loop.steps, root, experts),
      learner_(make_learner(work_)),
      greedy_(greedy_policy(*learner_)),
      observations_(static_cast<std::size_t>(work_.spaces.agents) * work_.spaces.observation()),
      actions_(static_cast<std::size_t>(work_.spaces.agents) * work_.spaces.actions),
      rewards_(work_.spaces.agents),
      next_observations_(observations_.size()) {
  env_->reset(world_rng_);
}

void Training::step() {
  if (evaluation_due()) return evaluate();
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
}

void Training::close() {
  if (loop_.eval_every > 0 && clock_.steps % loop_.eval_every != 0 && !closed()) evaluate();
}

void Training::choose_actions() {
  const Tape::Scope scope(work_.tape);
  const Observations o = Observations::from(work_.tape, work_.spaces, observations_.data(), 1);
  const std::size_t width = work_.spaces.actions;
  for (int i = 0; i < work_.spaces.agents; ++i) {
    const Exploration exploration = learner_->exploration(i, o[i], clock_);
    learner_->act(i, o[i], exploration, std::span(actions_).subspan(width * i, width));
    work_.log.add(epsilon_, exploration.epsilon);
    if (!work_.spaces.discrete) work_.log.add(sigma_, exploration.sigma);
  }
  if (!std::all_of(actions_.begin(), actions_.end(), [](float a) { return std::isfinite(a); })) {
    throw Diverged("an action is not finite");
  }
}

void Training::evaluate() {
  const float score = evaluation_return(*env_, greedy_, seed_, clock_.steps, loop_.eval_episodes);
  if (!std::isfinite(score)) throw Diverged("the return is not finite");
  returns_.push_back(score);
  curve_ += to_text(clock_.steps) + "," + to_text(score) + "," + join(work_.log.take_cells(), ",") + "\n";
  if (score < best_return_) return;
  best_return_ = score;
  best_ = {clock_.steps, state_bytes([&](Archive& archive) { learner_->policy_state(archive); })};
}

void Training::state(Archive& archive) {
  archive.bounded(clock_.steps, 0, loop_.steps);
  archive.bounded(clock_.episodes, 0, clock_.steps);
  archive.bounded(episode_steps_, 0, loop_.episode_length);
  archive(*env_, world_rng_, work_, *learner_, curve_);
  if (archive.format > 1) archive(best_.step, best_.policy);
  if (archive.loading()) restore_curve();
}

// Takes the returns from a loaded curve, and gives it the columns that are logged now.
void Training::restore_curve() {
  const Strings stored = csv_header(curve_);
  const Table rows = parse_csv(curve_, {"step", "return"}, "its curve");
  curve_ = header_ + "\n";
  for (const Strings& row : rows) {
    best_return_ = std::max(best_return_, returns_.emplace_back(csv_number(row[1], "its curve")));
    Strings cells;
    for (const std::string& name : split(header_, ',')) {
      const auto found = std::find(stored.begin(), stored.end(), name);
      cells.push_back(found == stored.end() ? "" : row[found - stored.begin()]);
    }
    curve_ += csv_line(cells);
  }
}

}  // namespace ddma
