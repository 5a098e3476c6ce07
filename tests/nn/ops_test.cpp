// Each op's value and gradient, then the layers and Adam.
#include "nn/ops.h"

#include "core/errors.h"
#include "nn/adam.h"
#include "nn/distinct_rows.h"
#include "tests/helpers.h"

namespace ddma::test {
namespace {

// On two random [3 × cols] matrices, with rows below, at and past a vector's width.
void check_binary(const std::function<Var(Var, Var)>& op, float low = -2) {
  for (const int cols : {1, 5, 16, 19}) {
    const Context context(to_text(cols) + " columns");
    Tape tape;
    Rng rng(cols);
    const Var a = random_matrix(tape, 3, cols, rng, low, 2), b = random_matrix(tape, 3, cols, rng, low, 2);
    check_gradients(tape, {a, b}, [&] { return op(a, b); });
  }
}

// b's gradient is written once. a's is written twice, so the second must add to the first.
void check_unary(const std::function<Var(Var)>& op, float low = -2) {
  check_binary([&](Var a, Var b) { return concat({op(a), op(b), 0.5F * op(a)}); }, low);
}

TEST(entrywise_values) {
  Tape tape;
  const Var x = matrix_of(tape, 3, {-2, 0, 0.5F}), y = matrix_of(tape, 3, {1, 2, 4});
  check_values((x + y).value(), {-1, 2, 4.5F}, 0);
  check_values((x - y).value(), {-3, -2, -3.5F}, 0);
  check_values((x * y).value(), {-2, 0, 2}, 0);
  check_values((-x + 1).value(), {3, 1, 0.5F}, 0);
  check_values(min(x, -0.5F * y).value(), {-2, -1, -2}, 0);
  check_values(clip(x, -1, 0.25F).value(), {-1, 0, 0.25F}, 0);
  check_values(relu(x).value(), {0, 0, 0.5F}, 0);
  check_values(abs(x).value(), {2, 0, 0.5F}, 0);
  check_values(elu(x).value(), {-0.8646647F, 0, 0.5F}, 1e-6);
  check_values(tanh(x).value(), {-0.9640276F, 0, 0.4621172F}, 1e-6);
  check_values(exp(x).value(), {0.1353353F, 1, 1.6487213F}, 1e-6);
  check_values(log(relu(x)).value(), {-46.0517F, -46.0517F, -0.6931472F}, 1e-5);
}

TEST(row_values) {
  Tape tape;
  const Var x = matrix_of(tape, 3, {1, 2, 3, 1000, 0, 1000});
  check_values(softmax(x).value(), {0.0900306F, 0.2447285F, 0.6652410F, 0.5F, 0, 0.5F}, 1e-6);
  check_values(log_softmax(x).value(),
               {-2.4076060F, -1.4076060F, -0.4076060F, -0.6931472F, -1000.6931472F, -0.6931472F}, 1e-6);
  check_values(greedy(x).value(), {0, 0, 1, 1, 0, 0}, 0);
  check_values(row_dot(x, x).value(), {14, 2e6F}, 0);
  check_values(row_sum(x).value(), {6, 2000}, 0);
  check_values(repeat_row(tape, matrix_of(tape, 2, {1, 2}), 2).value(), {1, 2, 1, 2}, 0);
  check_values(scale_rows(x, matrix_of(tape, 1, {2, -1})).value(), {2, 4, 6, -1000, 0, -1000}, 0);
  check_values(concat({columns(x, 2, 1), columns(x, 0, 2)}).value(), {3, 1, 2, 1000, 1000, 0}, 0);
  check_values(gather_rows(x, std::vector{1, 0, 0}).value(), {1000, 0, 1000, 1, 2, 3, 1, 2, 3}, 0);
  check_values(mean(x).value(), {2006 / 6.0F}, 0);
  Rng rng(1);
  check_values(sample(greedy(x), rng).value(), {0, 0, 1, 1, 0, 0}, 0);
}

TEST(nothing_is_broadcast) {
  Tape tape;
  const Var x = tape.zeros(2, 3), row = tape.zeros(1, 3);
  CHECK_THROWS(x + row, std::logic_error, "shapes");
  CHECK_THROWS(row_dot(x, row), std::logic_error, "shapes");
  CHECK_THROWS(scale_rows(x, x), std::logic_error, "shapes");
  CHECK_THROWS(concat({x, row}), std::logic_error, "shapes");
  CHECK_THROWS(dense({x}, x, std::nullopt, Activation::kNone), std::logic_error, "do not fit");
}

TEST(gradients_of_arithmetic) {
  check_binary([](Var a, Var b) { return a + b; });
  check_binary([](Var a, Var b) { return a - b; });
  check_binary([](Var a, Var b) { return a * b; });
  check_unary([](Var x) { return x * x; });
  check_unary([](Var x) { return -3 * x + 2; });
}

TEST(gradient_of_relu) {
  check_unary([](Var x) { return relu(x); });
}
TEST(gradient_of_elu) {
  check_unary([](Var x) { return elu(x); });
}
TEST(gradient_of_abs) {
  check_unary([](Var x) { return abs(x); });
}
TEST(gradient_of_tanh) {
  check_unary([](Var x) { return tanh(x); });
}
TEST(gradient_of_exp) {
  check_unary([](Var x) { return exp(x); });
}
TEST(gradient_of_log) {
  check_unary([](Var x) { return log(x); }, 0.2F);
}
TEST(gradient_of_min) {
  check_binary([](Var a, Var b) { return min(a, b); });
}
TEST(gradient_of_clip) {
  check_unary([](Var x) { return clip(x, 0.25F, 1.25F); });
}
TEST(gradient_of_row_sum) { check_unary(row_sum); }
TEST(gradient_of_repeat_row) {
  const std::vector second = {1};
  check_unary([&](Var x) { return repeat_row(x.tape(), gather_rows(x, second), 4); });
}
TEST(gradient_of_softmax) { check_unary(softmax); }
TEST(gradient_of_log_softmax) { check_unary(log_softmax); }
TEST(gradient_of_row_dot) { check_binary(row_dot); }
TEST(gradient_of_mean) { check_unary(mean); }
TEST(gradient_of_mean_square) { check_unary(mean_square); }
TEST(gradient_of_columns) {
  check_unary([](Var x) { return columns(x, x.cols() / 3, (x.cols() + 1) / 2); });
}

TEST(gradient_of_scale_rows) {
  check_binary([](Var a, Var b) { return scale_rows(a, columns(b, 0, 1)); });
}

TEST(gradient_of_concat) {
  check_binary([](Var a, Var b) { return concat({a, a.tape().zeros(3, 0), b, a.tape().zeros(3, 2), a}); });
}

TEST(gradient_of_gather_rows) {
  const std::vector rows = {2, 0, 2, 2};
  check_unary([&](Var x) { return gather_rows(x, rows); });
}

TEST(gradient_of_dense) {
  for (const Activation activation : {Activation::kNone, Activation::kRelu}) {
    Tape tape;
    Rng rng(1);
    const Var x = random_matrix(tape, 5, 17, rng), z = random_matrix(tape, 5, 3, rng);
    const Var w = random_matrix(tape, 22, 18, rng), b = random_matrix(tape, 1, 18, rng);
    const Var fixed = random_matrix(tape, 5, 2, rng);
    const auto layer = [&](const Vars& inputs) { return dense(inputs, w, b, activation); };
    check_gradients(tape, {x, z, w, b}, [&] { return concat({layer({x, fixed, z}), layer({z, x, fixed})}); });
    check_gradients(tape, {z}, [&] { return dense({x, fixed, z}, w, std::nullopt, activation); });
    check_gradients(tape, {b}, [&] { return layer({x, fixed, z}); });
  }
}

// Wide inputs are not joined, and a narrow output takes other kernels. The layer is used twice, so that its
// gradients must add up.
TEST(dense_on_wide_inputs_is_dense_on_their_concatenation) {
  for (const int outputs : {1, 5, 9}) {
    Tape tape;
    Rng rng(outputs);
    const Var x = random_matrix(tape, 17, 64, rng), z = random_matrix(tape, 17, 65, rng);
    const Var w = random_matrix(tape, 129, outputs, rng), b = random_matrix(tape, 1, outputs, rng);
    for (const Activation activation : {Activation::kNone, Activation::kRelu}) {
      check_values(dense({x, z}, w, b, activation).value(),
                   values_of(dense({concat({x, z})}, w, b, activation).value()), 0);
    }
    const auto layer = [&](const Vars& inputs) { return dense(inputs, w, b, Activation::kNone); };
    check_gradients(tape, {w, b}, [&] { return concat({layer({x, z}), layer({z, x})}); });
  }
}

TEST(reshape_keeps_the_order_of_the_entries) {
  for (const int cols : {3, 16}) {  // copied, and in place
    Tape tape;
    Rng rng(cols);
    const Var x = random_matrix(tape, 3, 2 * cols, rng);
    const Var y = reshape(x, cols);
    CHECK(y.rows() == 6 && padding_is_zero(y.value()));
    check_values(y.value(), values_of(x.value()), 0);
    check_gradients(tape, {x}, [&] { return reshape(softmax(reshape(x, cols)), 2 * cols) + x; });
  }
}

TEST(gradient_of_perturb) {
  Tape tape;
  Rng rng(2);
  const Var mu = random_matrix(tape, 3, 19, rng), sigma = random_matrix(tape, 3, 19, rng);
  const Var u = random_matrix(tape, 1, 3, rng), v = random_matrix(tape, 1, 19, rng);
  CHECK_NEAR(perturb(mu, sigma, u, v)(2, 17), mu(2, 17) + sigma(2, 17) * u(0, 2) * v(0, 17), 1e-6);
  check_gradients(tape, {mu, sigma}, [&] { return perturb(mu, sigma, u, v); });
}

TEST(a_constant_passes_no_gradient) {
  Tape tape;
  const Var x = matrix_of(tape, 2, {3, -4});
  x.node().wants_gradient = true;
  tape.backward(mean(x * detached(x)));
  check_values(x.gradient(), {1.5F, -2}, 0);
}

TEST(rows_merge_only_if_equal_in_every_input) {
  Tape tape;
  const Var a = matrix_of(tape, 2, {1, 0, 0, 1, 1, 0, 1, 0, -0.0F, 1}),
            b = matrix_of(tape, 1, {5, 5, 6, 5, 5});
  const DistinctRows distinct = merge_equal_rows({a, tape.zeros(5, 0), b});
  CHECK(std::vector(distinct.index.begin(), distinct.index.end()) == std::vector{0, 1, 2, 0, 1});
  check_values(distinct.inputs[0].value(), {1, 0, 0, 1, 1, 0}, 0);
  check_values(distinct.inputs[2].value(), {5, 5, 6}, 0);
}

TEST(merging_rows_changes_neither_values_nor_gradients) {
  Tape tape;
  Rng rng(3);
  const Var x = tape.zeros(300, 35), w = random_matrix(tape, 35, 2, rng);
  for (int r = 0; r < x.rows(); ++r) x.value()(r, r * 11 % 35) = 1;
  const auto layer = [&](const Vars& inputs) { return dense(inputs, w, std::nullopt, Activation::kNone); };
  CHECK(merge_equal_rows({x}).inputs[0].rows() == 35);
  check_values(per_distinct_row({x}, layer).value(), values_of(layer({x}).value()), 0);
  check_gradients(tape, {w}, [&] { return per_distinct_row({x}, layer); });
}

TEST(layers_start_uniform_in_one_over_root_fan_in) {
  Weights weights;
  Rng rng(4);
  const Linear layer(weights, "l", 25, 400, rng, {.noisy = true});
  for (const char* name : {"l.w", "l.b"}) {
    const Floats values = values_of(tensor(weights, name));
    CHECK_NEAR(*std::min_element(values.begin(), values.end()), -0.198, 0.0021);
    CHECK_NEAR(*std::max_element(values.begin(), values.end()), 0.198, 0.0021);
  }
  check_values(tensor(weights, "l.sigma_w"), Floats(25 * 400, 0.1F), 1e-8);
  check_values(tensor(weights, "l.sigma_b"), Floats(400, 0.1F), 1e-8);
}

// With μ = 0 and σ = 1, input 0 gives f(e_out) and the unit vector k gives (1 + f(e_in)_k) f(e_out).
TEST(a_noisy_layer_draws_factorised_noise_once_a_pass) {
  constexpr int kOutputs = 4000;
  Weights weights;
  Rng rng(5);
  const Linear layer(weights, "l", 2, kOutputs, rng, {.noisy = true});
  for (Weights::Tensor& t : weights.tensors()) {
    const float value = t.name.starts_with("l.sigma") ? 1 : 0;
    randomise(t.node.value, rng, value, value);
  }
  Tape noisy(&rng), quiet;
  const Floats x = {0, 0, 1, 0, 0, 1};
  const Var y = layer({matrix_of(noisy, 2, x)});
  double mean_f = 0, mean_f4 = 0;
  for (int c = 0; c < kOutputs; ++c) {
    for (const int r : {1, 2}) CHECK_NEAR(y(r, c) / y(0, c), y(r, 0) / y(0, 0), 1e-5);
    mean_f += y(0, c) / kOutputs;
    mean_f4 += std::pow(y(0, c), 4) / kOutputs;
  }
  CHECK_NEAR(mean_f, 0, 0.05);
  CHECK_NEAR(mean_f4, 1, 0.08);  // f(e)⁴ = e²
  CHECK(y(1, 0) != y(0, 0) && y(1, 0) != y(2, 0));
  CHECK(layer({matrix_of(noisy, 2, x)})(0, 0) != y(0, 0));
  check_values(layer({matrix_of(quiet, 2, x)}).value(), Floats(3 * kOutputs, 0), 0);
}

TEST(targets_copy_by_name_and_move_by_tau) {
  Rng rng(6);
  Weights source, target, other;
  source.add("a", 2, 1, 10, 10, rng);
  const Var moved = target.add("a", 2, 1, 2, 2, rng);
  target.move_toward(source, 0.25F);
  check_values(moved.value(), {4, 4}, 0);
  const Var kept = other.add("b", 2, 1, 1, 1, rng), copied = other.add("a", 2, 1, 1, 1, rng);
  other.copy_from(source);
  check_values(kept.value(), {1, 1}, 0);
  check_values(copied.value(), {10, 10}, 0);
}

// L = mean(c w²). The last c is so small that ε matters.
TEST(adam_follows_the_formula) {
  const Floats c = {3, -0.5F, 0, 2e-8F};
  Tape tape;
  Rng rng(7);
  Weights weights;
  const Var w = weights.add("w", 1, 4, 1, 1, rng), unused = weights.add("unused", 1, 1, 5, 5, rng);
  Adam adam({&weights}, 0.01F);
  std::vector<double> expected(4, 1), m(4), v(4);
  for (int t = 1; t <= 30; ++t) {
    const float loss = adam.minimize(tape, [&] { return mean(matrix_of(tape, 4, c) * w * w); });
    if (t == 1) {
      CHECK_NEAR(loss, 0.625, 1e-6);
      check_values(w.value(), {0.99F, 1.01F, 1, 0.995F}, 1e-6);  // rate × g / (|g| + ε)
    }
    for (int i = 0; i < 4; ++i) {
      const double g = c[i] * expected[i] / 2;
      m[i] = 0.9 * m[i] + 0.1 * g;
      v[i] = 0.999 * v[i] + 0.001 * g * g;
      expected[i] -=
          0.01 * m[i] / (1 - std::pow(0.9, t)) / (std::sqrt(v[i] / (1 - std::pow(0.999, t))) + 1e-8);
      CHECK_NEAR(w(0, i), expected[i], 2e-6);
    }
  }
  CHECK(unused(0, 0) == 5);
  CHECK(!w.wants_gradient() && padding_is_zero(w.value()));
}

TEST(adam_reports_divergence) {
  for (const float scale : {NAN, INFINITY, 1e30F}) {
    Tape tape;
    Rng rng(8);
    Weights weights;
    const Var w = weights.add("w", 1, 1, 1, 1, rng);
    Adam adam({&weights}, 0.1F);
    CHECK_THROWS(adam.minimize(tape, [&] { return matrix_of(tape, 1, {scale}) * w; }), Diverged,
                 "not finite");
  }
}

TEST(weights_are_not_copied_into_another_shape) {
  Rng rng(1);
  Weights wide, narrow;
  wide.add("w", 2, 40, -1, 1, rng);
  narrow.add("w", 2, 3, -1, 1, rng);
  CHECK_THROWS(wide.copy_from(narrow), std::logic_error, "shapes of w");
}

}  // namespace
}  // namespace ddma::test
