// What DDMA shows of itself. Nothing in learning reads any of it.
#include "algos/ddma/auroc.h"
#include "algos/ddma/ddma.h"

namespace ddma {
namespace {

// Agent i's rows of a task's placements.
Var placements_of(int i, const std::vector<float>& all, const Spaces& spaces, Tape& tape) {
  const int width = spaces.agents * spaces.observation();
  return tape.constant(&all[i * spaces.observation()], static_cast<int>(all.size()) / width,
                       spaces.observation(), width);
}

}  // namespace

std::optional<Var> Ddma::signal(int i, const Vars& o) const {
  return detectors_.empty() ? std::nullopt : std::optional(detectors_[i](o));
}

void Ddma::log_auroc(int i, Var met) {
  const Var all = placements_of(i, placements_, work_.spaces, work_.tape);
  if (const auto score = auroc(detectors_[i], all, work_.task, i)) work_.log.add(auroc_, *score);
  if (const auto score = auroc(detectors_[i], met, work_.task, i)) work_.log.add(auroc_met_, *score);
}

std::vector<Measure> Ddma::measures(const Env& task) const {
  const std::vector<float> all = task.placements();
  std::vector<Measure> scores;
  Tape tape;
  for (int i = 0; !all.empty() && i < std::ssize(detectors_); ++i) {
    const auto score = auroc(detectors_[i], placements_of(i, all, task.spaces(), tape), task, i);
    if (score) scores.push_back({"AUROC of agent " + to_text(i) + "'s detector", *score});
  }
  return scores;
}

// The others take their best actions.
std::vector<Probe> Ddma::probes(int i, const Observations& o) const {
  if (detectors_.empty()) return {};
  Vars a;
  for (int j = 0; j < work_.spaces.agents; ++j) a.push_back(best_actions(j, o[j]));
  const auto [q_multi, q_single] = both_critics(i, make_pairs(o.own, a).with_first(i));
  return {{"D", discrepancy(q_multi, q_single, focus_->k)},
          {"p", detectors_[i](o[i])},
          {"Q_single", softmax(focus_->k * q_single)},
          {"Q_multi", softmax(focus_->k * q_multi)}};
}

void Ddma::probe_state(Archive& archive) {
  for (int i = 0; i < work_.spaces.agents; ++i) {
    archive(base_->critic(i).weights(), single(i, kCritic).weights);
  }
}

}  // namespace ddma
