// DDMA: an actor-critic rule that starts from single-agent policies, and explores most where its critic has
// come to disagree with theirs.
#pragma once

#include "algos/actor_critic.h"
#include "algos/detector.h"

namespace ddma {

struct FocusSettings {
  DetectorSettings detector;
  int every, window;             // how often the detector is fitted, and on how many transitions
  float k;                       // Eq. 2 and 3
  bool doubled_gain;             // the released code's g
  bool at_random_places;         // a control: as much exploration, wherever the agent is
  Schedule alpha{};              // Eq. 5
  bool counts_episodes = false;  // T in Eq. 6
};

struct DdmaSettings {
  bool transfer, copied_targets;
  std::optional<FocusSettings> focus;

  static DdmaSettings read(Options& from, bool discrete);
};

// A single-agent policy, trained on a twin.
struct Expert {
  Expert(const RuleSettings& settings, int own);
  void state(Archive& archive) const { archive(actor->weights, critic->weights); }

  NetworkPtr actor, critic;
};

// Eq. 1 to 3, from each critic's [batch × 5] action values: KL(softmax(k Q_multi) ‖ softmax(k Q_single))
Var discrepancy(Var q_multi, Var q_single, float k);

// g = max(0, p − 0.5)
float focus_gain(float p, const FocusSettings& settings);

// Eq. 5 for continuous actions, and Eq. 6 for discrete ones.
Exploration focused(Exploration plain, float g, bool discrete, const Clock& clock,
                    const FocusSettings& settings);

// `experts` holds one for all agents, or one each, and must outlive the learner.
std::unique_ptr<Learner> make_ddma(const DdmaSettings& settings, std::unique_ptr<ActorCritic> base,
                                   std::span<const Expert> experts, Workspace& workspace);

}  // namespace ddma
