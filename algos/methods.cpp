#include "algos/methods.h"

#include "algos/value_mixing.h"

namespace ddma {
namespace {

constexpr NetworkChoice kGridMlp = {make_mlp, 64, 2}, kMlp = {make_mlp, 64, 3}, kWideMlp = {make_mlp, 128, 3};
constexpr NetworkChoice kNoisyMlp = {make_noisy_mlp, 64, 3}, kProliferative = {make_proliferative, 32, 3};
constexpr NetworkChoice kSum = {make_sum_mixer}, kMonotonic = {make_monotonic_mixer, 64};
constexpr NetworkChoice kAttention = {make_maac_critic, 64}, kGatedAttention = {make_g2anet_critic, 64};

constexpr Method kMethods[] = {
    {"ddma", "DDMA", "single-agent transfer, and exploration focused by the detector", Rule::kDdma,
     kProliferative, kProliferative},
    {"ddma-e", "DDMA-E", "DDMA without the detector", Rule::kDdma, kProliferative, kProliferative,
     "focus = off"},
    {"ddma-n", "DDMA-N", "DDMA without the transfer", Rule::kDdma, kProliferative, kProliferative,
     "transfer = false"},
    {"mapg", "MAPG", "policy gradient with a centralised critic", Rule::kMapg, kGridMlp, kGridMlp},
    {"vdn", "VDN", "Q-learning on a sum of utilities", Rule::kValueMixing, kGridMlp, kSum},
    {"qmix", "QMIX", "Q-learning on a monotonic mix of utilities", Rule::kValueMixing, kGridMlp, kMonotonic},
    {"maddpg", "MADDPG", "deterministic actors with centralised critics", Rule::kMaddpg, kMlp, kMlp},
    {"maac", "MAAC", "MADDPG with an attention critic", Rule::kMaddpg, kWideMlp, kAttention},
    {"g2anet", "G2ANet", "MADDPG with a gated attention critic", Rule::kMaddpg, kWideMlp, kGatedAttention},
    {"noisy-maddpg", "Noisy-MADDPG", "MADDPG with noisy layers", Rule::kMaddpg, kNoisyMlp, kNoisyMlp},
};

void read_networks(const Method& method, Options& from, RuleSettings& s) {
  constexpr Range<int> kWidths = {1, 2048};
  s.actor = method.actor;
  s.critic = method.critic;
  const int width = from.integer("width", s.actor.width, kWidths, "units in a hidden layer");
  s.actor.depth = from.integer("depth", s.actor.depth, {1, 16}, "hidden layers");
  if (s.critic.depth > 0) s.critic.depth = s.actor.depth;
  if (s.critic.width > 0) {
    const int scaled = std::clamp(width * s.critic.width / s.actor.width, kWidths.low, kWidths.high);
    s.critic.width = from.integer("critic-width", scaled, kWidths,
                                  "units in a layer of the critic or mixer; the default scales with --width");
  }
  s.actor.width = width;
}

}  // namespace

std::span<const Method> methods() { return kMethods; }

bool Method::fits(const Spaces& spaces) const {
  return rule == Rule::kDdma || spaces.discrete == (rule != Rule::kMaddpg);
}

MethodSettings MethodSettings::read(const Method& method, const Spaces& spaces, Options& from) {
  from.suggest_lines(method.defaults);
  const bool is_ddma = method.rule == Rule::kDdma;
  if (is_ddma && spaces.discrete) {
    from.suggest("depth", "2");
    from.suggest("epsilon-decay", "200");
  }
  const Rule base = !is_ddma ? method.rule : spaces.discrete ? Rule::kMapg : Rule::kMaddpg;
  MethodSettings s = {base,
                      base == Rule::kMapg     ? read_mapg_settings(from)
                      : base == Rule::kMaddpg ? read_maddpg_settings(from)
                                              : read_value_mixing_settings(from),
                      std::nullopt};
  read_networks(method, from, s.rule);
  if (is_ddma) s.ddma = DdmaSettings::read(from, spaces.discrete);
  return s;
}

std::unique_ptr<ActorCritic> make_actor_critic(Rule base, const RuleSettings& settings,
                                               Workspace& workspace) {
  return base == Rule::kMapg ? make_mapg(settings, workspace) : make_maddpg(settings, workspace);
}

std::unique_ptr<Learner> make_learner(const MethodSettings& settings, std::span<const Expert> experts,
                                      Workspace& workspace) {
  if (settings.base == Rule::kValueMixing) return make_value_mixing(settings.rule, workspace);
  std::unique_ptr<ActorCritic> base = make_actor_critic(settings.base, settings.rule, workspace);
  if (!settings.ddma) return base;
  return make_ddma(*settings.ddma, std::move(base), experts, workspace);
}

}  // namespace ddma
