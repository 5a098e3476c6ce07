// The settings of the three update rules. A rule sets the fields it uses when they are read.
#pragma once

#include "algos/networks/networks.h"
#include "algos/schedule.h"

namespace ddma {

struct RuleSettings {
  // Under value mixing the actor is each agent's utility network, and the critic is the mixer.
  NetworkChoice actor{}, critic{};
  float gamma = 0;
  int batch = 0, replay_size = 0;
  Schedule epsilon{};
  float critic_rate = 0;  // under value mixing, for the utilities too

  float actor_rate = 0, tau = 0;  // MAPG and MADDPG
  int update_every = 0;           // MADDPG and value mixing

  int phase_episodes = 0, rounds = 0;  // MAPG
  bool terminal_time_limit = false;
  float entropy_bonus = 0;

  Schedule sigma{};  // MADDPG
  float action_penalty = 0;

  int target_every = 0;  // value mixing
};

// Each reads its rule's settings, with the paper's values as defaults.
RuleSettings read_mapg_settings(Options& from);
RuleSettings read_maddpg_settings(Options& from);
RuleSettings read_value_mixing_settings(Options& from);

}  // namespace ddma
