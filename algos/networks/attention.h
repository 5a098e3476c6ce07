// The critics of MAAC and G2ANet, as the DDMA authors built them: MAAC has no entropy term or shared critic,
// and G2ANet no recurrent gate.
#pragma once

#include "algos/networks/networks.h"

namespace ddma {

class AttentionCritic : public Network {
 public:
  struct Design {
    int heads;
    bool shared_encoder, gated;
  };

  AttentionCritic(const NetworkShape& shape, Design design, Rng& rng);

  Var operator()(const Vars& pairs) const override;

  // The same with the gates' noise given: [batch × 2] for each other agent.
  Var with_gumbel(const Vars& pairs, const Vars& gumbel) const;

 private:
  Var gate(Var mine, Var other, Var gumbel) const;

  int heads_, head_width_;
  Linear query_, key_, value_;  // each head has its own block of columns
  Linear hidden_, out_;
  std::vector<Linear> encoders_;
  std::optional<Linear> gate_;
};

}  // namespace ddma
