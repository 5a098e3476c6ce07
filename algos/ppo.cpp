#include "algos/ppo.h"

#include <algorithm>
#include <numeric>

namespace ddma {
namespace {

// 0, ..., count − 1 in a random order (Fisher and Yates).
std::span<const int> shuffled(Tape& tape, int count, Rng& rng) {
  const std::span order(tape.arena().allocate<int>(count), count);
  std::iota(order.begin(), order.end(), 0);
  for (int k = count - 1; k > 0; --k) std::swap(order[k], order[rng.below(k + 1)]);
  return order;
}

// Part k of a list that is cut into nearly equal parts.
std::span<const int> part(std::span<const int> list, int k, int parts) {
  return list.first(list.size() * (k + 1) / parts).subspan(list.size() * k / parts);
}

}  // namespace

Exploration Ppo::exploration(int i, const Vars& /*o*/, const Clock& /*clock*/) {
  return {.sigma = actor(i).mean_sigma(work_.tape)};
}

// The task gets the draw clipped to [−1, 1], which leaves a one-hot as it is. Learning uses the draw itself.
void Ppo::act(int i, const Vars& o, const Exploration& /*exploration*/, std::span<float> action) {
  const Var a = actor(i).draw({with_role(i, o)}, work_.acting_rng);
  std::copy_n(a.row(0).begin(), action.size(), &drawn_[i * action.size()]);
  std::copy_n(clip(a, -1, 1).row(0).begin(), action.size(), action.begin());
}

Var Ppo::best_actions(int i, const Vars& o) const {
  return clip(actor(i).likeliest({with_role(i, o)}), -1, 1);
}

void Ppo::learn(const Transition& transition, const Clock& clock) {
  Transition stored = transition;
  stored.actions = drawn_;
  rollout_.store(stored);
  const std::int64_t steps_left = settings_.rollout - 1 - (clock.steps - 1) % settings_.rollout;
  goes_on_[steps_left] = transition.ends_episode ? 0 : 1;
  if (steps_left > 0) return;
  // rate / (1 + t / t½), which knows nothing of the budget
  const auto t = static_cast<float>(clock.steps), halves_at = static_cast<float>(settings_.rate_halves_at);
  for (Adam& adam : adams_) adam.set_rate(settings_.rate / (1 + (halves_at > 0 ? t / halves_at : 0)));
  update();
}

void Ppo::update() {
  const Tape::Scope scope(work_.tape);
  const Batch b = rollout_.recent(work_.tape, 0, settings_.rollout);

  // The advantages A and the returns R = A + V(o), each standardised
  const Var v = values(b.o), v_next = values(b.o_next);
  const Var advantage = advantages(b, v, v_next, goes_on_, settings_.gamma, settings_.lambda);
  RunningScale of_rollout;
  of_rollout.add(advantage);
  returns_.add(advantage + v);
  const Var weight = of_rollout.standardised(advantage), target = returns_.standardised(advantage + v);
  work_.log.add(mean_q_, mean(v)(0, 0));

  // The weights have not moved since the rollout began, so π is still π_old.
  ShortList<Samples, kMaxAgents> samples;
  for (int i = 0; i < work_.spaces.agents; ++i) {
    const Var o = with_role(i, b.o[i]), old_log_pi = actor(i).likelihood({o}, b.a[i]).log_pi;
    samples.push_back(
        {o, critic_input(i, b.o), b.a[i], old_log_pi, columns(weight, i, 1), columns(target, i, 1)});
  }

  // The actors and the critics share no weights, so each side goes through the minibatches by itself.
  const Rng shuffles = work_.sampling_rng;
  work_.sampling_rng.skip(std::uint64_t{1} * settings_.epochs * (settings_.rollout - 1));
  each_side_([&](int side) {
    Tape& tape = work_.tape.here();
    Rng rng = shuffles;
    for (int epoch = 0; epoch < settings_.epochs; ++epoch) {
      const Tape::Scope of_epoch(tape);
      const Steps order = shuffled(tape, settings_.rollout, rng);
      for (int k = 0; k < settings_.minibatches; ++k) {
        const Steps steps = part(order, k, settings_.minibatches);
        adams_[side].minimize(tape, [&] {
          Vars losses;
          for (int i = 0; i < samples.size(); ++i) {
            losses.push_back(side == 0 ? actor_loss(i, samples[i], steps)
                                       : critic_loss(i, samples[i], steps));
          }
          return mean(concat(losses));
        });
      }
    }
  });
}

// L = −E[min(ρ A, clip(ρ, 1 − ε, 1 + ε) A)] − β E[entropy]
Var Ppo::actor_loss(int i, const Samples& x, Steps steps) {
  const auto of = [=](Var all) { return gather_rows(all, steps); };
  const auto [log_pi, entropy] = actor(i).likelihood({of(x.o)}, of(x.a));
  const Var clipped = clipped_loss(log_pi, of(x.old_log_pi), of(x.advantage), settings_.clip_range);
  const Var loss = clipped - settings_.entropy_bonus * mean(entropy);
  work_.log.add(actor_loss_, loss(0, 0));
  return loss;
}

// L = E[(V(s) − R)²]
Var Ppo::critic_loss(int i, const Samples& x, Steps steps) {
  const Var loss = mean_square(critic(i)({gather_rows(x.s, steps)}) - gather_rows(x.target, steps));
  work_.log.add(critic_loss_, loss(0, 0));
  return loss;
}

Var clipped_loss(Var log_pi, Var old_log_pi, Var advantage, float epsilon) {
  const Var rho = exp(log_pi - old_log_pi);
  const Var gain = rho * advantage;
  return -mean(min(gain, clip(rho, 1 - epsilon, 1 + epsilon) * advantage));
}

Var advantages(const Batch& b, Var v, Var v_next, std::span<const float> goes_on, float gamma, float lambda) {
  const Var sums = concat(b.r) + gamma * scale_rows(v_next, b.continues) - v;
  for (int age = 1; age < sums.rows(); ++age) {
    const float carried = gamma * lambda * goes_on[age];
    for (int i = 0; i < sums.cols(); ++i) sums.value()(age, i) += carried * sums(age - 1, i);
  }
  return sums;
}

// [steps × agents]: V, on the scale of the rewards
Var Ppo::values(const Observations& o) const {
  Vars each;
  for (int i = 0; i < work_.spaces.agents; ++i) each.push_back(critic(i)({critic_input(i, o)}));
  return returns_.restored(concat(each));
}

Var Ppo::critic_input(int i, const Observations& o) const {
  return with_role(i, settings_.central_critic ? o.own.with_first(i) : o[i]);
}

// The parts side by side, and then a one-hot of the agent if there are roles.
Var Ppo::with_role(int i, const Vars& parts) const {
  if (settings_.roles == 0) return concat(parts);
  const Var role = parts[0].tape().zeros(parts[0].rows(), settings_.roles);
  for (int r = 0; r < role.rows(); ++r) role.value()(r, i) = 1;
  return concat({concat(parts), role});
}

Ppo::Ppo(const Settings& settings, Workspace& workspace)
    : settings_(settings),
      work_(workspace),
      adams_(build_networks()),
      rollout_(work_.spaces, settings.rollout, work_.budget),
      goes_on_(settings.rollout),
      drawn_(static_cast<std::size_t>(work_.spaces.agents) * work_.spaces.actions) {}

std::array<Adam, 2> Ppo::build_networks() {
  const Spaces& spaces = work_.spaces;
  std::vector<Weights*> of_actors, of_critics;
  for (int i = 0; i < (settings_.shared ? 1 : spaces.agents); ++i) {
    actors_.emplace_back(settings_.actor, settings_.actor_inputs(spaces), spaces, work_.weights_rng);
    critics_.push_back(settings_.critic.build(settings_.critic_inputs(spaces), 1, work_.weights_rng));
    of_actors.push_back(&actors_[i].weights());
    of_critics.push_back(&critics_[i]->weights);
  }
  return {Adam(of_actors, settings_.rate), Adam(of_critics, settings_.rate)};
}

void Ppo::policy_state(Archive& archive) {
  for (StochasticActor& each : actors_) archive(each.weights());
}

void Ppo::state(Archive& archive) {
  policy_state(archive);
  for (const NetworkPtr& each : critics_) archive(each->weights);
  archive(adams_[0], adams_[1], returns_, rollout_, goes_on_);
}

Ppo::Settings::Settings(const Method& method, const Spaces& spaces, Options& from) {
  gamma = from.real("gamma", spaces.discrete ? 0.99F : 0.95F, {0, 1}, "discount");
  lambda = from.real("gae-lambda", 0.95F, {0, 1}, "lambda in the advantages");
  clip_range = from.real("clip-range", 0.2F, {0, 100}, "how far from 1 a ratio of probabilities still gains");
  entropy_bonus = from.real("entropy-bonus", spaces.discrete ? 0.01F : 0, {0, 100},
                            "weight of the policy's entropy in the actor's aim");
  rate = from.real("ppo-rate", 1e-3F, {0, 1e30F}, "Adam's rate for PPO's actor and critic");
  rate_halves_at = from.integer("ppo-rate-halves-at", 0, {0, 1'000'000'000},
                                "the step by which the rate has fallen to half, as 1 / time; 0 for never");
  rollout =
      from.integer("rollout", 2000, {1, 1'000'000}, "steps between updates, which learn from just those");
  epochs = from.integer("epochs", 4, {1, 10'000}, "passes over a rollout");
  minibatches = from.integer("minibatches", 4, {1, 10'000}, "Adam steps in a pass");
  if (rollout < minibatches) {
    from.refuse("rollout", "must fill every minibatch; raise it or lower --minibatches");
  }
  central_critic = from.choice("critic-input", "agent", {"agent", "team"},
                               "the agent's observation, or every own part; team in MAPPO") == "team";
  shared = from.boolean("share-weights", true, "one actor and one critic serve all agents");
  roles = shared && spaces.twins > 1 ? spaces.agents : 0;  // agents with twins of their own differ in role
  std::tie(actor, critic) = method.read_networks(from);
}

// An epoch makes 3 passes through each network, and a step about 2 more. An update holds the whole rollout.
Cost Ppo::Settings::cost(const Spaces& spaces) const {
  const double weights =
      actor.weights(actor_inputs(spaces), spaces.actions) + critic.weights(critic_inputs(spaces), 1);
  const double units = actor.width * actor.depth + critic.width * critic.depth;
  const double inputs = actor_inputs(spaces)[0] + critic_inputs(spaces)[0];
  const double floats =
      4 * weights * (shared ? 1 : spaces.agents) + (6 * inputs + 4 * units) * rollout * spaces.agents;
  return {.flops = 2 * spaces.agents * weights * (3 * epochs + 2),
          .bytes = sizeof(float) * floats,
          .period = rollout,
          .threads = 2};
}

}  // namespace ddma
