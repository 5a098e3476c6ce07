#pragma once

#include <span>
#include <vector>

#include "envs/particles/particles.h"

namespace ddma {

// Pairs points of `from` with distinct points of `to`, as many as there can be, with the least total
// distance. Gives the partner of each point of `from`, or −1.
std::vector<int> shortest_assignment(std::span<const Point> from, std::span<const Point> to);

}  // namespace ddma
