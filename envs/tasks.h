// The paper's tasks.
#pragma once

#include "envs/env.h"

namespace ddma {

std::string read_map(const std::string& text, const std::string& file_name);
std::unique_ptr<Env> make_corridor(Options& from);
std::unique_ptr<Env> make_navigation(Options& from);
std::unique_ptr<Env> make_predator_prey(Options& from);
std::unique_ptr<Env> make_defense(Options& from);

inline constexpr Task kCorridor = {
    .name = "corridor",
    .summary = "two cars cross a grid through a corridor that holds one",
    .make = make_corridor,
    .family = "corridor",
    .defaults = "steps = 250k \n eval-every = 500 \n eval-episodes = 1",
    .quick_steps = 50'000,
    .two_valued = true,
    .file = {"map", "grid", "a file that draws the corridor's grid", read_map}};
inline constexpr Task kNavigation = {"navigation", "agents cover landmarks without touching each other",
                                     make_navigation, "particles/navigation"};
inline constexpr Task kPredatorPrey = {"predator-prey", "predators chase a prey among obstacles",
                                       make_predator_prey, "particles/predator-prey"};
inline constexpr Task kDefense = {"defense", "each defender keeps nearer to its goal than its intruder",
                                  make_defense, "particles/defense"};

}  // namespace ddma
