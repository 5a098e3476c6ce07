#include "envs/tasks.h"

namespace ddma {

std::span<const Task> tasks() {
  static constexpr Task kTasks[] = {
      {"corridor", "two cars cross a grid through a corridor that holds one", make_corridor},
      {"navigation", "agents cover landmarks without touching each other", make_navigation},
      {"predator-prey", "predators chase a prey among obstacles", make_predator_prey},
      {"defense", "each defender keeps nearer to its goal than its intruder", make_defense},
  };
  return kTasks;
}

}  // namespace ddma
