// VDN (Sunehag et al.) and QMIX (Rashid et al.): Q-learning on a team value that is mixed from the agents'
// utilities. They differ only in the mixer.
#pragma once

#include "algos/learner.h"
#include "algos/rule_settings.h"

namespace ddma {

std::unique_ptr<Learner> make_value_mixing(const RuleSettings& settings, Workspace& workspace);

}  // namespace ddma
