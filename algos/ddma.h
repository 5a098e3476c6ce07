// DDMA: an actor-critic rule that starts from single-agent policies, and explores most where its critic has
// come to disagree with theirs.
#pragma once

#include "algos/actor_critic.h"
#include "algos/ddma_settings.h"

namespace ddma {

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
