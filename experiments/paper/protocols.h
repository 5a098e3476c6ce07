// The three ways to set up the paper's experiments.
#pragma once

#include "experiments/run_settings.h"

namespace ddma {

// Each row is a family of tasks, a family of methods, and their defaults. These two are for MAPG, and DDMA
// around it, which the paper runs only in the corridor. With no bonus they can end worse than random.
inline const Protocol::Defaults kMapgEntropy = {"particles", "mapg", "entropy-bonus = 0.05"};
inline const Protocol::Defaults kDdmaEntropy = {"particles", "ddma", kMapgEntropy.lines};

inline const Protocol kPaper = {
    "paper", "the paper's equations, with gaps filled from its code", {kMapgEntropy, kDdmaEntropy}};

inline const Protocol kReleased = {
    "released",
    "as the authors' code does where it departs from the paper",
    {{"", "ddma", "width = 64 \n targets = random \n focus-gain = doubled \n focus-clock = episode"},
     {"", "", "time-limit = terminal \n self-touch = true"},
     {"", "maddpg", "epsilon-decay = 1M \n sigma-decay = 1M"},
     kMapgEntropy,
     kDdmaEntropy}};

inline constexpr const char* kTunedUtilities =
    "gamma = 0.75 \n depth = 3 \n replay-size = 1M \n"
    "update-every = 20 \n value-rate = 1e-3 \n target-every = 200";

inline const Protocol kTuned = {
    "tuned",
    "settings under which the methods learn, in 250,000 steps",
    {{"", "", "steps = 250k"},
     {"navigation", "vdn", kTunedUtilities},
     {"navigation", "qmix", kTunedUtilities},
     {"navigation", "iql", kTunedUtilities},
     {"navigation", "ppo", "gamma = 0.75 \n depth = 3 \n gae-lambda = 0.5 \n entropy-bonus = 0.005"},
     {"navigation", "ppo", "minibatches = 16 \n ppo-rate = 2e-3"},
     {"predator-prey", "ppo", "train-episode-length = 100 \n gamma = 0.95"},
     {"particles", "ppo", "ppo-rate-halves-at = 500k"},
     kMapgEntropy,
     kDdmaEntropy,
     {"particles", "mapg", "rounds = 6 \n actor-rate = 3e-4 \n epsilon-end = 0.1 \n epsilon-decay = 200"},
     {"particles", "ddma", "rounds = 6"},  // around MAPG
     {"particles", "", "train-episode-length = 25 \n gamma = 0.85 \n action-penalty = 0.01"},
     {"particles", "", "sigma-start = 0.4 \n sigma-end = 0.2"},
     {"navigation", "ddma", "twin-reward = assigned \n pretrain-steps = 8k"},  // for each of 3 twins
     {"particles", "ddma", "pretrain-steps = 24k \n alpha-start = 3.5"},
     {"corridor", "", "gamma = 0.95"},
     {"corridor", "ddma", "epsilon-start = 0.2 \n pretrain-epsilon-start = 1"},
     {"corridor", "ddma", "twin-start = auto \n entropy-bonus = auto \n epsilon-end = auto"},
     {"corridor", "ddma", "actor-rate = 4e-5 \n pretrain-actor-rate = 1e-4"}}};

}  // namespace ddma
