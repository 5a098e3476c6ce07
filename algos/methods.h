// The table of methods. A method is an update rule, its networks and a few settings.
#pragma once

#include "algos/ddma.h"

namespace ddma {

enum class Rule : std::uint8_t {
  kMapg,
  kMaddpg,
  kValueMixing,
  kDdma,  // around MAPG for discrete actions, and MADDPG for continuous ones
};

struct Method {
  const char* name;
  const char* title;
  const char* summary;
  Rule rule;
  NetworkChoice actor, critic;  // a width or depth of 0 is not a setting
  const char* defaults = "";    // "name = value" lines

  bool fits(const Spaces& spaces) const;
};

std::span<const Method> methods();

struct MethodSettings {
  Rule base;  // never kDdma
  RuleSettings rule;
  std::optional<DdmaSettings> ddma;

  static MethodSettings read(const Method& method, const Spaces& spaces, Options& from);
};

std::unique_ptr<ActorCritic> make_actor_critic(Rule base, const RuleSettings& settings, Workspace& workspace);
std::unique_ptr<Learner> make_learner(const MethodSettings& settings, std::span<const Expert> experts,
                                      Workspace& workspace);

}  // namespace ddma
