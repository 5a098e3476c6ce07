// How DDMA is put together: a base rule, the same rule on each twin first, and the detector.
#include "algos/ddma/ddma.h"
#include "algos/maddpg.h"
#include "algos/mapg.h"

namespace ddma {
namespace {

// The base rule on the twin, under the run's own settings but for these.
template <class Base>
Pretraining read_pretraining(typename Base::Settings base, const Spaces& spaces, Options& from) {
  const int steps = from.integer("pretrain-steps", 100'000, {0, 1'000'000'000}, "budget of each twin");
  base.actor_rate = from.real("pretrain-actor-rate", base.actor_rate, {0, 1e30F},
                              "--actor-rate in pre-training; the default follows it");
  base.epsilon.start = from.real("pretrain-epsilon-start", base.epsilon.start, {0, 1},
                                 "--epsilon-start in pre-training; the default follows it");
  const auto blank_expert = [=] {
    Rng overwritten(0);
    Expert expert;
    expert.networks.push_back(base.actor.build({spaces.own, 0}, spaces.actions, overwritten));
    expert.networks.push_back(base.critic.build({spaces.own + spaces.actions}, 1, overwritten));
    return expert;
  };
  const auto keep = [](Learner& trained, Expert& into) {
    into.networks[Ddma::kActor]->weights.copy_from(dynamic_cast<Base&>(trained).actor(0).weights());
    into.networks[Ddma::kCritic]->weights.copy_from(dynamic_cast<Base&>(trained).critic(0).weights());
  };
  return {steps, [=](Workspace& work) { return std::make_unique<Base>(base, work); }, blank_expert, keep,
          Strings{"width", "critic-width", "depth"}};
}

// A proliferative network has two branches. On a grid a transferred team arrives early, and so trains more
// often.
Cost with_ddma(Cost cost, const DdmaSettings& settings, const Spaces& spaces) {
  const std::optional<FocusSettings>& focus = settings.focus;
  cost.flops *= settings.transfer && spaces.distinct_share < 1 ? 4.5 : 2;
  cost.bytes *= 2;
  if (!focus || !focus->has_detector()) return cost;
  const DetectorSettings& detector = focus->detector;
  const double width = detector.width, weights = spaces.agents * width * (spaces.observation() + width);
  const double window = std::min<double>(focus->window, cost.most_stored_steps);
  cost.bytes += sizeof(float) * (4 * weights + spaces.agents * window * (3 * spaces.observation() + 64) +
                                 16 * width * std::min<double>(window, detector.batch));
  cost.period = std::int64_t{focus->every} * (spaces.discrete ? spaces.episode_length : 1);
  // Its draws repeat, as well as the rows.
  const double rows = 2.0 * detector.batch * spaces.distinct_share * spaces.distinct_share;
  cost.flops += 6 * weights * rows * detector.steps / static_cast<double>(cost.period);
  return cost;
}

template <class Base>
Recipe read_around(const Method& method, const Spaces& spaces, Options& from) {
  const typename Base::Settings base(method, spaces, from);
  const std::size_t of_base = from.declared().size();
  const DdmaSettings settings = DdmaSettings::read(from, spaces);
  const Strings of_ddma = names_of(std::span(from.declared()).subspan(of_base));
  const auto make = [=](Workspace& work) {
    return std::make_unique<Ddma>(settings, std::make_unique<Base>(base, work), work);
  };
  Recipe recipe = {make, with_ddma(base.cost(spaces), settings, spaces),
                   read_pretraining<Base>(base, spaces, from)};
  recipe.pretraining->ignores = of_ddma;
  if (!settings.focus || !settings.focus->has_detector()) return recipe;
  recipe.signal = "interaction strength p";
  recipe.legend = {
      "Eq. 2 and 3: Q_single is the critic that learned alone, and Q_multi the one that learned beside the "
      "others. A softmax of each gives its preference among the agent's actions.",
      "Eq. 1: D is the KL divergence between the two. It is large where the others change what is best.",
      "Eq. 4: the places met in training whose D is above a percentile are labelled 1, and the detector "
      "learns p, the chance of that label, from the observation. The agent explores more where p is over "
      "0.5."};
  return recipe;
}

}  // namespace

Recipe read_ddma(const Method& method, const Spaces& spaces, Options& from) {
  if (!spaces.discrete) return read_around<Maddpg>(method, spaces, from);
  from.suggest_lines("depth = 2 \n epsilon-decay = 200");
  return read_around<Mapg>(method, spaces, from);
}

}  // namespace ddma
