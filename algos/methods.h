// The paper's methods, and baselines beyond it.
#pragma once

#include "algos/ddma/ddma.h"
#include "algos/maddpg.h"
#include "algos/mapg.h"
#include "algos/ppo.h"
#include "algos/value_mixing.h"

namespace ddma {

inline constexpr NetworkChoice kShallowMlp = {make_mlp, 64, 2}, kMlp = {make_mlp, 64, 3},
                               kWideMlp = {make_mlp, 128, 3}, kNoisyMlp = {make_noisy_mlp, 64, 3},
                               kProliferative = {make_proliferative, 32, 3},
                               kIndependent = {make_independent_critic, 64, 3};
inline constexpr NetworkChoice kAttention = {make_maac_critic, 64},
                               kGatedAttention = {make_g2anet_critic, 64};
inline constexpr NetworkChoice kSum = {make_sum_mixer}, kMonotonic = {make_monotonic_mixer, 64},
                               kNoMixer = {};

// clang-format off
// Name, title and summary; then family, rule, actor, critic, changed defaults and colour.
inline const Method kDdma = {"ddma", "DDMA", "single-agent transfer, and focused exploration",
                             "ddma", read_ddma, kProliferative, kProliferative, {}, 0};
inline const Method kDdmaE = kDdma.variant("ddma-e", "DDMA-E", "DDMA without the detector", {"focus = off"}, 5);
inline const Method kDdmaN = kDdma.variant("ddma-n", "DDMA-N", "DDMA without the transfer", {"transfer = no"}, 6);

inline const Method kMapg = {"mapg", "MAPG", "policy gradient with a centralised critic",
                             "mapg", read_mapg, kShallowMlp, kShallowMlp, {}, 1};
inline const Method kVdn = {"vdn", "VDN", "Q-learning on a sum of utilities",
                            "vdn", read_value_mixing, kShallowMlp, kSum, {}, 2};
inline const Method kQmix = {"qmix", "QMIX", "Q-learning on a monotonic mix of utilities",
                             "qmix", read_value_mixing, kShallowMlp, kMonotonic, {}, 3};

inline const Method kMaddpg = {"maddpg", "MADDPG", "deterministic actors with centralised critics",
                               "maddpg", read_maddpg, kMlp, kMlp, {}, 1};
inline const Method kMaac = {"maac", "MAAC", "MADDPG with an attention critic",
                             "maac", read_maddpg, kWideMlp, kAttention, {}, 2};
inline const Method kG2anet = {"g2anet", "G2ANet", "MADDPG with a gated attention critic",
                               "g2anet", read_maddpg, kWideMlp, kGatedAttention, {}, 3};
inline const Method kNoisyMaddpg = {"noisy-maddpg", "Noisy-MADDPG", "MADDPG with noisy layers",
                                    "noisy-maddpg", read_maddpg, kNoisyMlp, kNoisyMlp, {}, 4};

inline const Method kIddpg = {"iddpg", "IDDPG", "MADDPG with each critic on its own agent alone",
                              "iddpg", read_maddpg, kMlp, kIndependent, {}, 8};
inline const Method kIql = {"iql", "IQL", "Q-learning by each agent on its own reward",
                            "iql", read_value_mixing, kShallowMlp, kNoMixer, {}, 9};
inline const Method kIppo = {"ippo", "IPPO", "clipped policy gradient, with a critic on the agent's observation",
                             "ppo", read_ppo, kShallowMlp, kShallowMlp, {}, 10};
inline const Method kMappo = kIppo.variant("mappo", "MAPPO", "IPPO with a centralised critic", {"critic-input = team"}, 11);
// clang-format on

}  // namespace ddma
