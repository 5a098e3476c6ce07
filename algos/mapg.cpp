#include "algos/mapg.h"

#include <algorithm>

#include "nn/distinct_rows.h"

namespace ddma {
namespace {

// π_ε = (1 − ε) softmax(logits) + ε / actions
Var mixed(Var logits, float epsilon) {
  return (1 - epsilon) * softmax(logits) + epsilon / static_cast<float>(logits.cols());
}

// The equations' π_ε and Q. For speed, each evaluates the equal rows of a batch only once.
struct MixedPolicy {
  Var operator()(const Vars& o) const {
    return per_distinct_row(o, [&](const Vars& x) { return mixed(actor(x), epsilon); });
  }
  Var target(const Vars& o) const {
    return per_distinct_row(o, [&](const Vars& x) { return mixed(actor.target(x), epsilon); });
  }

  const Model& actor;
  float epsilon;
};

struct Critic {
  Var operator()(const Vars& pairs) const { return per_distinct_row(pairs, critic); }
  Var target(const Vars& pairs) const {
    return per_distinct_row(pairs, [&](const Vars& x) { return critic.target(x); });
  }
  Var of_each_action(const Vars& pairs) const {
    return per_distinct_row(pairs,
                            [&](const Vars& x) { return action_values(critic.network(), x, actions); });
  }

  const Model& critic;
  int actions;
};

}  // namespace

Exploration Mapg::exploration(int /*i*/, const Vars& /*o*/, const Clock& clock) {
  return {settings_.epsilon.at(clock.episodes / settings_.phase_episodes)};
}

void Mapg::act(int i, const Vars& o, const Exploration& exploration, std::span<float> action) {
  const Var chosen = sample(mixed(actors_[i](o), exploration.epsilon), work_.acting_rng);
  std::copy_n(chosen.row(0).begin(), action.size(), action.begin());
}

// Every few episodes comes a training phase on just those episodes.
void Mapg::learn(const Transition& transition, const Clock& clock) {
  Transition stored = transition;
  stored.terminal |= settings_.terminal_time_limit && transition.ends_episode;
  replay_.store(stored);
  ++phase_steps_;
  if (!transition.ends_episode || clock.episodes % settings_.phase_episodes != 0) return;
  const float epsilon = settings_.epsilon.at(clock.episodes / settings_.phase_episodes - 1);
  for (int round = 0; round < settings_.rounds; ++round) {
    for (int i = 0; i < work_.spaces.agents; ++i) update_agent(i, epsilon);
    log_fits();
  }
  phase_steps_ = 0;
}

void Mapg::update_agent(int i, float epsilon) {
  const Tape::Scope scope(work_.tape);
  const Batch b = replay_.sample(work_.tape, work_.sampling_rng, settings_.batch, phase_steps_);
  const auto pi = [&](int j) { return MixedPolicy{actors_[j], epsilon}; };
  const Critic q = {critics_[i], work_.spaces.actions};

  // a'_j ~ π'_ε,j(o'_j)
  Vars a_next;
  for (int j = 0; j < work_.spaces.agents; ++j) {
    a_next.push_back(sample(pi(j).target(b.o_next[j]), work_.sampling_rng));
  }
  const Vars now = make_pairs(b.o.own, b.a).with_first(i);
  const Vars next = make_pairs(b.o_next.own, a_next).with_first(i);

  // y = r + γ Q'(o', a'), and L = E[(Q(o, a) − y)²]
  const Var y = b.r[i] + settings_.gamma * (b.continues * q.target(next));
  fit_critic(i, y, [&] { return q(now); });

  // A = Q(o, a) − Σ_b π_ε(b | o_i) Q(o, b, a_−i), and L = −E[A log π_ε(a_i | o_i)] − β E[entropy]
  const Var values = q.of_each_action(now);
  const float beta = settings_.entropy_bonus;
  fit_actor(i, [&] {
    const Var policy = pi(i)(b.o[i]);
    const Var advantage = row_dot(b.a[i] - detached(policy), values);
    const Var log_policy = log(policy);
    const Var loss = -mean(advantage * row_dot(b.a[i], log_policy));
    return beta > 0 ? loss + beta * mean(row_dot(policy, log_policy)) : loss;
  });

  actors_[i].move_target(settings_.tau);
  critics_[i].move_target(settings_.tau);
}

void Mapg::state(Archive& archive) {
  ActorCritic::state(archive);
  archive.bounded(phase_steps_, 0);
}

Mapg::Settings::Settings(const Method& method, const Spaces& spaces, Options& from)
    : ActorCriticSettings{{.gamma = 0.99F, .batch = 128, .replay_size = 10'000, .epsilon = {1, 0.01F, 1000}},
                          0.01F} {
  if (!spaces.discrete) throw Misfit("discrete actions");
  read(from, "training phases");
  phase_episodes =
      from.integer("phase-episodes", 5, {1, 10'000},
                   "episodes before each training phase, which draws from their latest --replay-size steps");
  rounds = from.integer("rounds", 24, {1, 10'000}, "updates of each agent in a training phase");
  terminal_time_limit = from.choice("time-limit", "bootstrap", {"bootstrap", "terminal"},
                                    "whether the time limit ends the value recursion") == "terminal";
  entropy_bonus =
      from.real("entropy-bonus", 0, {0, 100}, "weight of the policy's entropy in the actor's aim");
  std::tie(actor, critic) = method.read_networks(from);
}

}  // namespace ddma
