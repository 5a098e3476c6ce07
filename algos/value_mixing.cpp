#include "algos/value_mixing.h"

#include <algorithm>

namespace ddma {

Exploration ValueMixing::exploration(int /*i*/, const Vars& /*o*/, const Clock& clock) {
  return {settings_.epsilon.at(clock.steps)};
}

void ValueMixing::act(int i, const Vars& o, const Exploration& exploration, std::span<float> action) {
  if (work_.acting_rng.uniform() < exploration.epsilon) return random_action(true, work_.acting_rng, action);
  std::copy_n(best_actions(i, o).row(0).begin(), action.size(), action.begin());
}

void ValueMixing::learn(const Transition& transition, const Clock& clock) {
  replay_.store(transition);
  if (clock.steps % settings_.update_every != 0 || replay_.size() < settings_.batch) return;
  update();
  if (++updates_ % settings_.target_every == 0) copy_to_target();
}

// mix(Q_1(o_1, a_1), ..., Q_N(o_N, a_N), s), where s is all own parts
Var ValueMixing::Team::mix(const Vars& q, const Vars& a, const Observations& o) const {
  Vars chosen;
  for (int i = 0; i < q.size(); ++i) chosen.push_back(row_dot(q[i], a[i]));
  if (!mixer) return concat(chosen);
  // QMIX's value is cubic in the observations. On an unbounded plane it can outgrow the discount, unless s is
  // bounded.
  const Var s = squash_state ? tanh(concat(o.own)) : concat(o.own);
  return (*mixer)({concat(chosen), s});
}

// mix'(max Q'_1, ..., max Q'_N, s). In double Q-learning (van Hasselt et al.), Q picks the actions for Q'.
Var ValueMixing::best_target_value(const Observations& o) const {
  const Vars q = target_.q(o);
  Vars best;
  for (const Var& q_i : settings_.double_q ? team_.q(o) : q) best.push_back(greedy(q_i));
  return target_.mix(q, best, o);
}

void ValueMixing::update() {
  const Tape::Scope scope(work_.tape);
  const Batch b = replay_.sample(work_.tape, work_.sampling_rng, settings_.batch, replay_.size());

  // y = r + γ mix'(max Q'_1, ..., max Q'_N, s'), with r the agents' mean reward, or in IQL each one's own
  const Var r = team_.mixer ? 1 / static_cast<float>(b.r.size()) * sum(b.r) : concat(b.r);
  const Var y = r + settings_.gamma * scale_rows(remembered_target_value(b.o_next), b.continues);

  // L = E[(mix(Q_1(o_1, a_1), ..., Q_N(o_N, a_N), s) − y)²]
  const float loss = adam_.minimize(work_.tape, [&] {
    const Var q = value(b.o, b.a);
    work_.log.add(mean_q_, mean(q)(0, 0));
    return mean_square(q - y);
  });
  work_.log.add(loss_, loss);
}

void ValueMixing::copy_to_target() {
  for (std::size_t k = 0; k < team_.parts.size(); ++k) target_.parts[k]->copy_from(*team_.parts[k]);
  known_targets_.forget();
}

// Each agent's [batch × actions] utilities. For speed, the equal rows of a batch are evaluated only once.
Vars ValueMixing::Team::q(const Observations& o) const {
  const DistinctRows distinct = merge_equal_rows(o.joint());
  const Observations once = Observations::from_joint(distinct.inputs);
  Vars all;
  for (int i = 0; i < o.own.size(); ++i) all.push_back(gather_rows((*utilities[i])(once[i]), distinct.index));
  return all;
}

// `best_target_value`, computed only for rows that have not been met since the targets last changed. The
// memory holds one number for a row, and only while the targets alone decide it.
Var ValueMixing::remembered_target_value(const Observations& o) {
  if (!team_.mixer || settings_.double_q) return best_target_value(o);
  return known_targets_(o.joint(),
                        [&](const Vars& x) { return best_target_value(Observations::from_joint(x)); });
}

ValueMixing::Team::Team(const Settings& settings, const Spaces& spaces, Rng& rng)
    : squash_state(settings.squash_state) {
  for (int i = 0; i < spaces.agents; ++i) {
    utilities.push_back(settings.utility.build({spaces.own, spaces.others}, spaces.actions, rng));
    parts.push_back(&utilities.back()->weights);
  }
  if (settings.mixer.make == nullptr) return;
  mixer = settings.mixer.build({spaces.agents, spaces.agents * spaces.own}, 1, rng);
  parts.push_back(&mixer->weights);
}

ValueMixing::ValueMixing(const Settings& settings, Workspace& workspace)
    : settings_(settings),
      work_(workspace),
      team_(settings, work_.spaces, work_.weights_rng),
      target_(settings, work_.spaces, work_.weights_rng),
      known_targets_(Observations::joint_widths(work_.spaces)),
      adam_(team_.parts, settings.rate),
      replay_(work_.spaces, settings.replay_size, work_.budget) {
  copy_to_target();
}

void ValueMixing::policy_state(Archive& archive) {
  for (const NetworkPtr& utility : team_.utilities) archive(utility->weights);
}

void ValueMixing::state(Archive& archive) {
  for (std::size_t k = 0; k < team_.parts.size(); ++k) archive(*team_.parts[k], *target_.parts[k]);
  archive(adam_, replay_);
  archive.bounded(updates_, 0);
  known_targets_.forget();
}

ValueMixing::Settings::Settings(const Method& method, const Spaces& spaces, Options& from)
    : TdSettings{.gamma = 0.99F, .batch = 128, .replay_size = 10'000, .epsilon = {1, 0.01F, 250'000}} {
  if (!spaces.discrete) throw Misfit("discrete actions");
  read(from, "steps");
  if (replay_size < batch) from.refuse("replay-size", "must hold a batch; raise it or lower --batch");
  rate = from.real("value-rate", 1e-3F, {0, 1e30F}, "Adam's rate for the utilities and the mixer");
  update_every = from.integer("update-every", 5, {1, 1'000'000}, "steps between updates");
  target_every = from.integer("target-every", 200, {1, 1'000'000}, "updates between copies to the targets");
  double_q =
      from.boolean("double-q", false, "the learning utilities pick the actions that the targets value");
  std::tie(utility, mixer) = method.read_networks(from);
  squash_state = mixer.width > 0 && from.boolean("squash-state", false, "the mixer sees tanh of the state");
}

Cost ValueMixing::Settings::cost(const Spaces& spaces) const {
  const double mixer_share = mixer.width * spaces.own * (spaces.agents + 3.0);
  const double weights = utility.weights({spaces.observation()}, spaces.actions) + mixer_share;
  return TdSettings::cost(spaces, weights, utility.width * utility.depth + mixer.width, double_q ? 5 : 4,
                          1.0 / update_every);
}

}  // namespace ddma
