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

std::span<const Figure> figures();

}  // namespace ddma
