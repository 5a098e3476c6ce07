// The paper's figures, the runs behind each, and what the paper says of it.
#pragma once

#include "experiments/paper/corridor_figures.h"
#include "experiments/report/claims.h"
#include "experiments/report/curve_plot.h"

namespace ddma {

inline const Strings kGridRivals = {"mapg", "vdn", "qmix"};
inline const Strings kParticleRivals = {"maddpg", "maac", "g2anet", "noisy-maddpg"};
inline const Strings kParticleMethods = {"ddma", "maddpg", "maac", "g2anet", "noisy-maddpg"};

// clang-format off
inline const std::vector<Claim> kDdmaLeads = {
    {"DDMA starts higher", "ddma", kStart, Test::kHigher, kParticleRivals},
    {"DDMA learns faster", "ddma", kArea, Test::kHigher, kParticleRivals, true},
    {"DDMA ends higher", "ddma", kEnd, Test::kHigher, kParticleRivals, true}};

inline const Figure kFig5a = {
    "fig5a", "Fig. 5a: Collision Corridor", "corridor", {"ddma", "mapg", "vdn", "qmix"}, kCurves, 100,
    {{"DDMA ends highest", "ddma", kEnd, Test::kHigher, kGridRivals, true},
     {"DDMA gets there first", "ddma", kArea, Test::kHigher, kGridRivals, true},
     {"MAPG fails", "mapg", kEnd, Test::kBelow, {}, false, 15}},
    remark_on_epsilon};
inline const Figure kFig5b = {
    "fig5b", "Fig. 5b: Visits to each cell in training", "corridor", {"ddma", "ddma-e"}, kVisits, 100,
    {{"Visits gather around the corridor", "ddma", kExtraVisits, Test::kHigher},
     {"The detector is why visits gather", "ddma", kExtraVisits, Test::kHigher, {"ddma-e"}}}};
inline const Figure kFig6a = {
    "fig6a", "Fig. 6a: Both cars' final routes", "corridor", {"ddma"}, kRoutes, 100,
    {{"Both cars arrive with no collision", "ddma", kCleanArrival, Test::kEverySeed}}};
inline const Figure kFig6b = {
    "fig6b", "Fig. 6b: Car 0's interaction strength along its route", "corridor", {"ddma"}, kStrengths, 100,
    {{"p is high near the corridor and the goal", "ddma", kExtraStrength, Test::kHigher}}};
inline const Figure kFig7a = {
    "fig7a", "Fig. 7a: Cooperative Navigation", "navigation", kParticleMethods, kCurves, 30, kDdmaLeads};
inline const Figure kFig7b = {
    "fig7b", "Fig. 7b: Predator and Prey", "predator-prey", kParticleMethods, kCurves, 30, kDdmaLeads};
inline const Figure kFig7c = {
    "fig7c", "Fig. 7c: Individual Defense", "defense", kParticleMethods, kCurves, 10,
    {{"DDMA is level with the rest", "ddma", kEnd, Test::kLevel, kParticleRivals, true}}};
inline const Figure kFig7d = {
    "fig7d", "Fig. 7d: Ablations in Cooperative Navigation", "navigation", {"ddma", "ddma-e", "ddma-n"}, kCurves, 30,
    {{"DDMA-N is slower", "ddma-n", kArea, Test::kLower, {"ddma"}},
     {"DDMA-E is fast", "ddma-e", kArea, Test::kHigher, {"ddma-n"}},
     {"DDMA-E ends lower", "ddma-e", kEnd, Test::kLower, {"ddma"}}}};
// clang-format on

}  // namespace ddma
