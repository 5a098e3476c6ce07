#include "algos/method.h"

#include <algorithm>

namespace ddma {

Method Method::variant(const std::string& new_name, const std::string& new_title,
                       const std::string& new_summary, Strings changes, int new_colour) const {
  changes.insert(changes.end(), defaults.begin(), defaults.end());
  return {new_name, new_title, new_summary, family, rule, actor, critic, changes, new_colour};
}

std::pair<NetworkChoice, NetworkChoice> Method::read_networks(Options& from) const {
  constexpr Range<int> kWidths = {1, 2048};
  NetworkChoice a = actor, c = critic;
  a.width = from.integer("width", actor.width, kWidths, "units in a hidden layer");
  a.depth = from.integer("depth", actor.depth, {1, 16}, "hidden layers");
  if (c.depth > 0) c.depth = a.depth;
  if (c.width > 0) {
    const int scaled = std::clamp(a.width * critic.width / actor.width, kWidths.low, kWidths.high);
    c.width = from.integer("critic-width", scaled, kWidths,
                           "units in a layer of the critic or mixer; the default scales with --width");
  }
  return {a, c};
}

}  // namespace ddma
