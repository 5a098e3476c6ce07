// PPO's parts, against values worked out independently. learners_test.cpp has it play games.
#include "algos/ppo.h"

#include "tests/algos/trainer.h"

namespace ddma::test {
namespace {

// Five steps, newest first: the rollout's end, a goal, a plain step, a time limit, a plain step. The expected
// values are λ-returns less V, each found as a mix of n-step returns.
TEST(advantages_bootstrap_at_a_time_limit_and_never_cross_an_episodes_end) {
  Tape tape;
  Batch b;
  b.r = {matrix_of(tape, 1, {5, 4, 3, 2, 1}), matrix_of(tape, 1, {0, 2, 0, -1, 0})};
  b.continues = matrix_of(tape, 1, {1, 0, 1, 1, 1});
  const Var v = matrix_of(tape, 2, {2.5F, 1, 2, 0, 1.5F, -1, 1, 0, 0.5F, 1});
  const Var v_next = matrix_of(tape, 2, {4, -2, 7, 5, 2, 0, 3, 2, 1, 0});
  check_values(advantages(b, v, v_next, Floats{1, 0, 1, 0, 1}, 0.9F, 0.8F).value(),
               {6.1F, -2.8F, 2, 2, 4.74F, 2.44F, 3.7F, 0.8F, 4.064F, -0.424F}, 1e-5);
}

// The six gains are 1, 2.2, 2.4, −0.8, −1.1 and −1.5. The third and fourth are clipped, and pass no gradient.
// The others pass −ρ A / 6.
TEST(the_clipped_loss_stops_only_a_ratio_that_has_gained) {
  Tape tape;
  const Var old_log_pi = log(matrix_of(tape, 1, {0.4F, 0.5F, 0.2F, 0.6F, 0.1F, 0.4F}));
  const Var log_pi = log(matrix_of(tape, 1, {0.2F, 0.55F, 0.3F, 0.3F, 0.11F, 0.6F}));
  log_pi.node().wants_gradient = true;
  const Var loss = clipped_loss(log_pi, old_log_pi, matrix_of(tape, 1, {2, 2, 2, -1, -1, -1}), 0.2F);
  CHECK_NEAR(loss(0, 0), -2.2 / 6, 1e-5);
  tape.backward(6 * loss);
  check_values(log_pi.gradient(), {-1, -2.2F, 0, 0, 1.1F, 1.5F}, 1e-5);
}

// With two actions, and a network whose output is its bias.
StochasticActor actor_giving(bool discrete, float first, float second) {
  Rng rng(1);
  StochasticActor actor({make_mlp, 1, 0}, {1}, {.discrete = discrete, .actions = 2}, rng);
  tensor(actor.weights(), "layer0.b")(0, 0) = first;
  tensor(actor.weights(), "layer0.b")(0, 1) = second;
  return actor;
}

TEST(likelihoods_of_a_softmax_and_a_gaussian) {
  Tape tape;
  const Vars o = {tape.zeros(1, 1)};
  const Var a = matrix_of(tape, 2, {1, 0});
  const auto softmax = actor_giving(true, 0, std::log(3.0F)).likelihood(o, a);  // (1/4, 3/4)
  check_values(concat({softmax.log_pi, softmax.entropy}).value(), {-1.386294F, 0.562335F}, 1e-5);
  const auto gaussian = actor_giving(false, 0.2F, -0.4F).likelihood(o, a);  // σ² = 1/e
  check_values(concat({gaussian.log_pi, gaussian.entropy}).value(), {-0.087313F, -1}, 1e-5);
}

TEST(a_spread_above_1_earns_no_entropy) {
  Tape tape;
  StochasticActor actor = actor_giving(false, 0, 0);
  tensor(actor.weights(), "log_sigma")(0, 0) = 2;
  const auto wide = actor.likelihood({tape.zeros(1, 1)}, tape.zeros(1, 2));
  check_values(concat({wide.log_pi, wide.entropy}).value(), {-1.5F, -0.5F}, 1e-6);
}

// Adam's first step moves a weight by the rate, whatever its gradient.
TEST(the_rate_falls_to_half_at_its_step_and_to_a_third_at_twice_that) {
  const auto first_move = [](const std::string& halves_at) {
    Trainer t("ippo", *make_env("navigation"),
              "--rollout 40 --epochs 1 --minibatches 1 --ppo-rate 0.06 --ppo-rate-halves-at " + halves_at);
    t.train(40);
    t.take("sigma");
    t.train(1);
    return t.take("sigma").value();
  };
  // σ is the mean of five e^(−0.5 ± rate). The same draws give the same signs at each rate.
  const double full = first_move("0") / std::exp(-0.5), balance = (full - std::cosh(0.06)) / std::sinh(0.06);
  CHECK_NEAR(first_move("40") / std::exp(-0.5), std::cosh(0.03) + balance * std::sinh(0.03), 1e-5);
  CHECK_NEAR(first_move("20") / std::exp(-0.5), std::cosh(0.02) + balance * std::sinh(0.02), 1e-5);
}

TEST(a_gaussians_draws_have_its_mean_and_spread) {
  Tape tape;
  Rng rng(2);
  const StochasticActor actor = actor_giving(false, 2, 2);
  Vars draws;
  for (int k = 0; k < kMaxVars; ++k) draws.push_back(actor.draw({tape.zeros(1, 1)}, rng) + -2);
  CHECK_NEAR(mean(concat(draws))(0, 0), 0, 0.1);
  CHECK_NEAR(mean_square(concat(draws))(0, 0), std::exp(-1), 0.1);
}

// After {1, 3} and then {9, 11}, the mean is 11.98 / 1.99 and the mean square 105.95 / 1.99.
TEST(a_running_scale_favours_later_batches) {
  Tape tape;
  RunningScale scale;
  const Var x = matrix_of(tape, 2, {1, 3});
  check_values(scale.restored(x).value(), {1, 3}, 0);
  scale.add(x);
  check_values(scale.standardised(x).value(), {-1, 1}, 1e-6);
  scale.add(x + 8);
  check_values(scale.restored(matrix_of(tape, 2, {0, 1})).value(), {6.020101F, 10.143157F}, 1e-5);
}

}  // namespace
}  // namespace ddma::test
