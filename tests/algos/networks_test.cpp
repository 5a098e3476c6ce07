#include "algos/networks/networks.h"

#include "algos/networks/attention.h"
#include "tests/helpers.h"

namespace ddma::test {
namespace {

constexpr int kRows = 3;

Vars random_inputs(Tape& tape, const std::vector<int>& widths, Rng& rng) {
  Vars inputs;
  for (const int width : widths) inputs.push_back(random_matrix(tape, kRows, width, rng));
  return inputs;
}

// For every weight and input. Each pass meets the same noise.
void check_network(MakeNetwork make, const NetworkShape& shape) {
  Rng rng(1), noise(2);
  Tape tape(&noise);
  const NetworkPtr network = make(shape, rng);
  const Vars inputs = random_inputs(tape, shape.inputs, rng);
  std::vector<Var> all(inputs.begin(), inputs.end());
  for (Weights::Tensor& tensor : network->weights.tensors()) {
    randomise(tensor.node.value, rng, -0.6F, 0.7F);  // a side branch that is still zero would hide its layers
    all.emplace_back(&tensor.node);
  }
  const std::vector<double> largest = check_gradients(tape, all, [&] {
    noise = Rng(2);
    return (*network)(inputs);
  });
  for (const double derivative : largest) CHECK(derivative > 1e-3);
}

TEST(gradient_of_mlp) { check_network(make_mlp, {{4, 3}, 5, 9, 2}); }
TEST(gradient_of_noisy_mlp) { check_network(make_noisy_mlp, {{4, 3}, 5, 9, 2}); }
TEST(gradient_of_proliferative) { check_network(make_proliferative, {{4, 3, 3}, 5, 7, 3}); }
TEST(gradient_of_maac_critic) { check_network(make_maac_critic, {{4, 4, 4}, 1, 10}); }
TEST(an_independent_critic_sees_only_its_own_pair) {
  Rng rng(1);
  Tape tape;
  const NetworkPtr critic = make_independent_critic({{4, 4}, 1, 9, 2}, rng);
  const Vars x = random_inputs(tape, {4, 4}, rng);
  const auto q = [&](Var own, Var other) { return values_of((*critic)({own, other}).value()); };
  CHECK(q(x[0], x[1]) == q(x[0], x[0]) && q(x[0], x[1]) != q(x[1], x[1]));
}
TEST(gradient_of_sum_mixer) {
  Rng rng(1);
  Tape tape;
  const NetworkPtr mixer = make_sum_mixer({{3, 4}, 1}, rng);
  const Vars inputs = random_inputs(tape, {3, 4}, rng);
  CHECK_NEAR((*mixer)(inputs)(1, 0), inputs[0](1, 0) + inputs[0](1, 1) + inputs[0](1, 2), 1e-6);
  check_gradients(tape, {inputs[0]}, [&] { return (*mixer)(inputs); });
}
TEST(gradient_of_monotonic_mixer) { check_network(make_monotonic_mixer, {{3, 4}, 1, 9}); }

// A gate is nearly always shut or open, where it passes no gradient. Here its logits are small enough to
// keep it part open.
TEST(gradient_of_g2anet_critic_through_its_gates) {
  Rng rng(1);
  Tape tape;
  const NetworkPtr critic = make_g2anet_critic({{4, 4, 4}, 1, 12}, rng);
  const Vars pairs = random_inputs(tape, {4, 4, 4}, rng);
  Vars gumbel;
  for (int j = 0; j < 2; ++j) gumbel.push_back(random_matrix(tape, kRows, 2, rng, -0.01F, 0.01F));
  std::vector<Var> all(pairs.begin(), pairs.end());
  for (Weights::Tensor& tensor : critic->weights.tensors()) {
    const float scale = tensor.name.starts_with("gate") ? 0.01F : 1;
    randomise(tensor.node.value, rng, -0.6F * scale, 0.7F * scale);
    all.emplace_back(&tensor.node);
  }
  const std::vector<double> largest = check_gradients(
      tape, all, [&] { return dynamic_cast<AttentionCritic&>(*critic).with_gumbel(pairs, gumbel); });
  for (const double derivative : largest) CHECK(derivative > 1e-3);
}

TEST(g2anet_draws_its_gates_anew_on_every_pass) {
  Rng rng(1);
  Tape tape(&rng);
  const NetworkPtr critic = make_g2anet_critic({{4, 4, 4, 4, 4}, 1, 16}, rng);
  const Vars pairs = random_inputs(tape, {4, 4, 4, 4, 4}, rng);
  const Floats first = values_of((*critic)(pairs).value());
  CHECK(values_of((*critic)(pairs).value()) != first);
}

TEST(qmix_is_monotone) {
  Rng rng(1);
  for (int trial = 0; trial < 20; ++trial) {
    Tape tape;
    const NetworkPtr mixer = make_monotonic_mixer({{3, 6}, 1, 4}, rng);
    const Var state = random_matrix(tape, 20, 6, rng, -3, 3), q = random_matrix(tape, 20, 3, rng, -3, 3);
    for (int agent = 0; agent < 3; ++agent) {
      const Var before = (*mixer)({q, state});
      for (int r = 0; r < q.rows(); ++r) q.value()(r, agent) += rng.uniform(0.1F, 2);
      const Var after = (*mixer)({q, state});
      for (int r = 0; r < q.rows(); ++r) CHECK(after(r, 0) >= before(r, 0));
      CHECK(mean(after)(0, 0) > mean(before)(0, 0));
    }
  }
}

}  // namespace
}  // namespace ddma::test
