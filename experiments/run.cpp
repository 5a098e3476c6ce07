#include "experiments/run.h"

#include "core/csv.h"

namespace ddma {

Experts::Experts(const RunSettings& settings) {
  const std::optional<Pretraining>& pretraining = settings.recipe.pretraining;
  for (int twin = 0; pretraining && twin < settings.spaces.twins; ++twin) {
    each.push_back(pretraining->blank_expert());
  }
}

void Experts::state(Archive& archive) {
  archive.expect(std::ssize(each));
  archive(each, scores);
}

Run::Run(RunSettings settings, std::optional<Experts> pretrained)
    : settings_(std::move(settings)),
      experts_(pretrained ? std::move(*pretrained) : Experts(settings_)),
      twins_done_(pretrained ? settings_.spaces.twins : 0) {
  begin_stage();
}

std::unique_ptr<Training> Run::begin_twin(int twin) const {
  const RunSettings& s = settings_;
  const LoopSettings loop = {s.recipe.pretraining->steps, s.loop.episode_length, 0, 0};
  const Rng root = Rng(s.seed).fork(Stream::kPretraining).fork(twin);
  return std::make_unique<Training>(*s.env->twin(twin), loop, root, s.seed, s.recipe.pretraining->make);
}

void Run::begin_stage() {
  const RunSettings& s = settings_;
  training_.reset();
  if (auto begun = ahead_.extract(twins_done_)) {
    begun.mapped().called_in = true;
    training_ = begun.mapped().training.get();
  }
  if (training_) return;
  training_ = pretraining() ? begin_twin(twins_done_)
                            : std::make_unique<Training>(*s.env, s.loop, Rng(s.seed), s.seed, s.recipe.make,
                                                         experts_.each);
}

void Run::use_threads(int threads) {
  training_->workspace().threads = threads;
  for (int twin = twins_done_ + 1;
       twin < std::min<std::ptrdiff_t>(twins_done_ + threads, std::ssize(experts_.each)); ++twin) {
    Ahead& ahead = ahead_[twin];
    if (ahead.training.valid()) continue;
    ahead.training = std::async(std::launch::async, [&ahead, training = begin_twin(twin)]() mutable {
      try {
        while (!ahead.called_in && !training->finished()) training->step();
      } catch (...) {
        training.reset();  // it will fail again in its turn, where that is reported
      }
      return std::move(training);
    });
  }
}

// Keeps the twin's networks, and scores them beside a random policy.
void Run::keep_expert() {
  constexpr int kEpisodes = 100;
  const auto score = [&](const Policy& policy) {
    return to_text(evaluation_return(training_->env(), policy, settings_.seed, -1, kEpisodes));
  };
  experts_.scores +=
      csv_line({to_text(twins_done_), to_text(training_->steps()), score(greedy_policy(training_->learner())),
                score(yardstick_policy("random", settings_.seed))});
  settings_.recipe.pretraining->keep(training_->learner(), experts_.each[twins_done_++]);
}

void Run::step() {
  if (!training_->finished()) return training_->step();
  keep_expert();
  begin_stage();
}

void Run::finish() {
  while (!finished()) step();
  training_->close();
}

void Run::state(Archive& archive) {
  const int before = twins_done_;
  archive(experts_);
  archive.bounded(twins_done_, 0, std::ssize(experts_.each));
  if (twins_done_ != before) begin_stage();
  archive(*training_);
}

}  // namespace ddma
