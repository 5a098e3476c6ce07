// The table of tasks.
#pragma once

#include <memory>
#include <span>

#include "core/options.h"
#include "envs/env.h"

namespace ddma {

struct Task {
  const char* name;
  const char* summary;
  std::unique_ptr<Env> (*make)(Options& from);  // reads the task's own settings
};

std::span<const Task> tasks();

std::unique_ptr<Env> make_corridor(Options& from);
std::unique_ptr<Env> make_navigation(Options& from);
std::unique_ptr<Env> make_predator_prey(Options& from);
std::unique_ptr<Env> make_defense(Options& from);

}  // namespace ddma
