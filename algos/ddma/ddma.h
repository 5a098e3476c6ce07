// DDMA: an actor-critic rule that starts from single-agent policies, and explores most where its critic has
// come to disagree with theirs.
#pragma once

#include "algos/actor_critic.h"
#include "algos/ddma/detector.h"
#include "algos/each_agent.h"

namespace ddma {

// Eq. 1 to 3, from each critic's [batch × actions] action values: KL(softmax(k Q_multi) ‖ softmax(k
// Q_single))
Var discrepancy(Var q_multi, Var q_single, float k);

// g = max(0, p − 0.5)
float focus_gain(float p, const FocusSettings& settings);

// Eq. 5 for continuous actions, and Eq. 6 for discrete ones.
Exploration focused(Exploration plain, float g, bool discrete, const Clock& clock,
                    const FocusSettings& settings);

// In place of Eq. 6, to test what the places are worth: every focus adds the same amount to ε, if it has
// enough places to spend it in. A fund earns the budget at each step, and pays out in proportion to g.
// Returns the new ε.
float spend_fund(float epsilon, float g, float budget, float& fund);

class Ddma : public Learner {
 public:
  // An expert's networks.
  static constexpr std::size_t kActor = 0, kCritic = 1;

  Ddma(const DdmaSettings& settings, std::unique_ptr<ActorCritic> base, Workspace& workspace);

  Exploration exploration(int i, const Vars& o, const Clock& clock) override;
  void act(int i, const Vars& o, const Exploration& exploration, std::span<float> action) override {
    base_->act(i, o, exploration, action);
  }
  void learn(const Transition& transition, const Clock& clock) override;
  Var best_actions(int i, const Vars& o) const override { return base_->best_actions(i, o); }
  void policy_state(Archive& archive) override;
  void state(Archive& archive) override;

  // probes.cpp
  std::optional<Var> signal(int i, const Vars& o) const override;  // the detector's p
  std::vector<Measure> measures(const Env& task) const override;
  std::vector<Probe> probes(int i, const Observations& o) const override;
  void probe_state(Archive& archive) override;

  ActorCritic& base() const { return *base_; }

 private:
  Network& single(int i, std::size_t which) const {
    return *work_.experts[i % work_.experts.size()].networks[which];
  }
  void transfer(int i, bool to_targets_too);
  float strength(int i, const Vars& o);
  std::pair<Var, Var> both_critics(int i, const Vars& pairs) const;
  Var discrepancy_of(int i, const Batch& b) const;
  void fit_detectors();
  std::pair<Var, Var> measure_window(int i);
  void log_auroc(int i, Var met);

  std::optional<FocusSettings> focus_;
  std::unique_ptr<ActorCritic> base_;
  Workspace& work_;
  Rng rng_;
  std::vector<Detector> detectors_;
  std::vector<Detector::Lesson> lessons_;  // kept only for its memory
  EachAgent each_agent_{work_};
  std::vector<float> funds_ = std::vector<float>(work_.spaces.agents);  // for `spend_fund`
  std::vector<float> placements_;  // empty unless the task knows its true conflicts
  Log::Column auroc_ = 0, auroc_met_ = 0;
  Log::Column threshold_ = work_.log.column("threshold"), accuracy_ = work_.log.column("detector_accuracy"),
              mean_p_ = work_.log.column("mean_p");
};

// Around MAPG for discrete actions, and MADDPG for continuous ones.
Recipe read_ddma(const Method& method, const Spaces& spaces, Options& from);

}  // namespace ddma
