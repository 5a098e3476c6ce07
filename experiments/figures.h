// The table of the paper's figures, and the runs behind each.
#pragma once

#include <cstdint>
#include <span>

namespace ddma {

struct Figure {
  enum class Kind : std::uint8_t { kCurves, kVisits, kRoutes, kInteraction };

  const char* name;
  Kind kind;
  const char* task;
  const char* methods;  // names with spaces between
  const char* title;
};

inline std::span<const Figure> figures() {
  using Kind = Figure::Kind;
  static constexpr const char* kRivals = "ddma maddpg maac g2anet noisy-maddpg";
  static constexpr Figure kFigures[] = {
      {"fig5a", Kind::kCurves, "corridor", "ddma mapg vdn qmix", "Collision Corridor"},
      {"fig5b", Kind::kVisits, "corridor", "ddma ddma-e", "Visits to each cell in training"},
      {"fig6a", Kind::kRoutes, "corridor", "ddma", "Both cars' final routes"},
      {"fig6b", Kind::kInteraction, "corridor", "ddma", "Car 0's interaction strength along its route"},
      {"fig7a", Kind::kCurves, "navigation", kRivals, "Cooperative Navigation"},
      {"fig7b", Kind::kCurves, "predator-prey", kRivals, "Predator and Prey"},
      {"fig7c", Kind::kCurves, "defense", kRivals, "Individual Defense"},
      {"fig7d", Kind::kCurves, "navigation", "ddma ddma-e ddma-n", "Ablations in Cooperative Navigation"},
  };
  return kFigures;
}

}  // namespace ddma
