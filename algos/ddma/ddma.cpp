#include "algos/ddma/ddma.h"

#include <algorithm>
#include <cmath>

#include "core/errors.h"
#include "nn/distinct_rows.h"

namespace ddma {

Var discrepancy(Var q_multi, Var q_single, float k) {
  const Var log_multi = log_softmax(k * q_multi);          // Eq. 2
  const Var log_single = log_softmax(k * q_single);        // Eq. 3
  return row_dot(exp(log_multi), log_multi - log_single);  // Eq. 1
}

float focus_gain(float p, const FocusSettings& settings) {
  if (p <= 0.5F) return 0;
  return settings.doubled_gain ? 2 * p : p - 0.5F;
}

Exploration focused(Exploration plain, float g, bool discrete, const Clock& clock,
                    const FocusSettings& settings) {
  // Eq. 5: σ = α g
  if (!discrete) return {plain.epsilon, settings.alpha.at(clock.steps) * g};
  // Eq. 6: ε ← min(ε + g / √T, 1)
  const auto t = static_cast<float>((settings.counts_episodes ? clock.episodes : clock.steps) + 1);
  return {std::min(plain.epsilon + g / std::sqrt(t), 1.0F)};
}

float spend_fund(float epsilon, float g, float budget, float& fund) {
  constexpr float kShare = 0.1F;  // small, so that a stretch of high p is paid evenly
  fund += budget;
  const float extra = std::min(kShare * g * fund, 1 - epsilon);
  fund -= extra;
  return epsilon + extra;
}

Ddma::Ddma(const DdmaSettings& settings, std::unique_ptr<ActorCritic> base, Workspace& workspace)
    : focus_(settings.focus),
      base_(std::move(base)),
      work_(workspace),
      rng_(work_.root.fork(Stream::kDetector)) {
  const bool detects = focus_ && focus_->has_detector();
  for (int i = 0; i < work_.spaces.agents; ++i) {
    if (detects) detectors_.emplace_back(focus_->detector, work_.spaces.observation(), rng_);
    if (settings.transfer) transfer(i, settings.copied_targets);
  }
  if (detects) placements_ = work_.task.placements();
  if (placements_.empty()) return;
  auroc_ = work_.log.column("auroc");
  auroc_met_ = work_.log.column("auroc_met");
}

// Section 4.1: the single-agent networks become the main branches and output layers.
void Ddma::transfer(int i, bool to_targets_too) {
  base_->actor(i).weights().copy_from(single(i, kActor).weights);
  base_->critic(i).weights().copy_from(single(i, kCritic).weights);
  if (!to_targets_too) return;
  base_->actor(i).copy_to_target();
  base_->critic(i).copy_to_target();
}

Exploration Ddma::exploration(int i, const Vars& o, const Clock& clock) {
  const Exploration plain = base_->exploration(i, o, clock);
  if (!focus_) return plain;
  const float p = strength(i, o), g = focus_gain(p, *focus_);
  work_.log.add(mean_p_, p);
  if (focus_->budget > 0) return {spend_fund(plain.epsilon, g, focus_->budget, funds_[i])};
  return focused(plain, g, work_.spaces.discrete, clock, *focus_);
}

// The interaction strength p
float Ddma::strength(int i, const Vars& o) {
  if (!focus_->has_detector()) return work_.task.in_conflict(i, concat(o).row(0)) ? 1 : 0;
  const bool elsewhere = focus_->source == FocusSettings::Source::kRandom && base_->replay().size() > 0;
  const Vars place = elsewhere ? base_->replay().sample(work_.tape, rng_, 1, focus_->window).o[i] : o;
  return detectors_[i](place)(0, 0);
}

void Ddma::learn(const Transition& transition, const Clock& clock) {
  base_->learn(transition, clock);
  if (detectors_.empty()) return;
  const bool due = work_.spaces.discrete ? transition.ends_episode && clock.episodes % focus_->every == 0
                                         : clock.steps % focus_->every == 0;
  if (due) fit_detectors();
}

// Q_multi and Q_single, for each of agent i's actions
std::pair<Var, Var> Ddma::both_critics(int i, const Vars& pairs) const {
  const Var q_multi = action_values(base_->critic(i).network(), pairs, work_.spaces.actions);
  return {q_multi, action_values(single(i, kCritic), {pairs[0]}, work_.spaces.actions)};
}

// [batch × 1]: D between agent i's critic and its single-agent one
Var Ddma::discrepancy_of(int i, const Batch& b) const {
  return per_distinct_row(make_pairs(b.o.own, b.a).with_first(i), [&](const Vars& pairs) {
    const auto [q_multi, q_single] = both_critics(i, pairs);
    return discrepancy(q_multi, q_single, focus_->k);
  });
}

void Ddma::fit_detectors() {
  const Tape::Scope scope(work_.tape);
  Vars met;
  lessons_.clear();
  for (int i = 0; i < work_.spaces.agents; ++i) {
    const auto [observations, d] = measure_window(i);
    met.push_back(observations);
    lessons_.push_back(detectors_[i].label(observations, d.row(0), rng_));
  }
  std::array<std::optional<float>, kMaxAgents> accuracies;
  each_agent_([&](int i) { accuracies[i] = detectors_[i].fit(lessons_[i]); });
  for (int i = 0; i < work_.spaces.agents; ++i) {
    work_.log.add(threshold_, lessons_[i].threshold);
    if (accuracies[i]) work_.log.add(accuracy_, *accuracies[i]);
    if (!placements_.empty()) log_auroc(i, met[i]);
  }
}

// Agent i's latest observations, and a row with their D. It works on a cache-sized slice at a time.
std::pair<Var, Var> Ddma::measure_window(int i) {
  constexpr int kSlice = 256;
  Tape& tape = work_.tape;
  const int count = std::min(focus_->window, base_->replay().size());
  const Var observations = tape.make(count, work_.spaces.observation());
  const Var d = tape.make(1, count);
  for (int first = 0; first < count; first += kSlice) {
    const Tape::Scope scope(tape);
    const Batch b = base_->replay().recent(tape, first, std::min(kSlice, count - first));
    const Var slice_d = discrepancy_of(i, b);
    if (!std::isfinite(mean(slice_d)(0, 0))) throw Diverged("the discrepancy is not finite");
    const Matrix o = concat(b.o[i]).value();
    std::copy_n(o.data, o.size(), observations.value().row_start(first));
    for (int r = 0; r < o.rows; ++r) d.value()(0, first + r) = slice_d(r, 0);
  }
  return {observations, d};
}

void Ddma::policy_state(Archive& archive) {
  base_->policy_state(archive);
  for (Detector& detector : detectors_) archive(detector.weights());
}

void Ddma::state(Archive& archive) {
  archive(*base_, detectors_, rng_);
  if (focus_ && focus_->budget > 0) archive(funds_);
}

}  // namespace ddma
