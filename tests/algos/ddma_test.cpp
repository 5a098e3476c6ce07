// Eq. 1 to 6, against values worked out by hand or in double precision, and the transfer.
#include "algos/ddma/ddma.h"

#include "algos/ddma/auroc.h"
#include "tests/algos/trainer.h"

namespace ddma::test {
namespace {

FocusSettings focus_settings(bool discrete, const std::string& line = "") {
  Options options = flags(line);
  return DdmaSettings::read(options, {.discrete = discrete}).focus.value();
}

double kl_of_softmaxes(const Floats& p, const Floats& q) {
  double p_total = 0, q_total = 0, kl = 0;
  for (int a = 0; a < kActions; ++a) {
    p_total += std::exp(double{p[a]});
    q_total += std::exp(double{q[a]});
  }
  for (int a = 0; a < kActions; ++a) {
    const double p_a = std::exp(double{p[a]}) / p_total, q_a = std::exp(double{q[a]}) / q_total;
    kl += p_a * std::log(p_a / q_a);
  }
  return kl;
}

TEST(eq_1_to_3) {
  Tape tape;
  // softmax(peaked) = (1/2, 1/8, 1/8, 1/8, 1/8), and with k = 2 it is (4/5, 1/20, ...).
  const Var peaked = matrix_of(tape, 5, {std::log(4.0F), 0, 0, 0, 0}),
            flat = matrix_of(tape, 5, {7, 7, 7, 7, 7});
  CHECK_NEAR(discrepancy(peaked, flat, 1)(0, 0), 0.5 * std::log(2.5) + 0.5 * std::log(0.625), 1e-6);
  CHECK_NEAR(discrepancy(flat, peaked, 1)(0, 0), 0.2 * std::log(0.4) + 0.8 * std::log(1.6), 1e-6);
  CHECK_NEAR(discrepancy(peaked, flat, 2)(0, 0), 0.8 * std::log(4) + 0.2 * std::log(0.25), 1e-6);
  CHECK_NEAR(discrepancy(peaked, peaked + 3, 1)(0, 0), 0, 1e-6);
  // Probabilities underflow here, and their logarithms must not.
  const Var first = matrix_of(tape, 5, {500, 0, 0, 0, 0}), last = matrix_of(tape, 5, {0, 0, 0, 0, 500});
  CHECK_NEAR(discrepancy(first, last, 1)(0, 0), 500, 1e-4);
}

// From stored steps to the threshold: whose critic, which pairs in which order, and which transitions.
TEST(a_fit_thresholds_the_discrepancy_of_the_latest_transitions) {
  constexpr int kSteps = 320, kWindow = 301;
  for (const std::string task : {"corridor", "navigation"}) {
    const Context context(task);
    const std::unique_ptr<Env> env = make_env(task, "--episode-length 8");
    const Spaces spaces = env->spaces();
    Trainer t("ddma", *env,
              "--batch 4 --width 8 --critic-rate 0.03 --detector-steps 1 --detector-window 301 "
              "--detector-every " +
                  to_text(spaces.discrete ? kSteps / 8 : kSteps));
    t.train(kSteps - 1);
    CHECK(!t.take("threshold"));
    t.train(1);

    Tape tape;
    const Batch latest = t.base().replay().recent(tape, 0, kWindow);
    double mean_threshold = 0;
    for (int i = 0; i < spaces.agents; ++i) {
      std::vector<double> d;
      for (int age = 0; age < kWindow; ++age) {
        const Tape::Scope scope(tape);
        // Row a holds agent j's own part and action, which for agent i is the unit vector a.
        const auto pair = [&](int j) {
          const auto repeated = [&](Var x) {
            return tape.constant(x.row(age).data(), kActions, x.cols(), 0);
          };
          return concat({repeated(latest.o.own[j]), j == i
                                                        ? matrix_of(tape, kActions, one_hot({0, 1, 2, 3, 4}))
                                                        : repeated(latest.a[j])});
        };
        Vars pairs = {pair(i)};
        for (int j = 0; j < spaces.agents; ++j) {
          if (j != i) pairs.push_back(pair(j));
        }
        const Network& single = *t.experts[spaces.twins > 1 ? i : 0].networks[Ddma::kCritic];
        d.push_back(kl_of_softmaxes(values_of(t.base().critic(i)(pairs).value()),
                                    values_of(single({pairs[0]}).value())));
      }
      std::sort(d.begin(), d.end());
      mean_threshold += d[180] / spaces.agents;  // 60% of the way from 0 to 300
    }
    CHECK(mean_threshold > 1e-4);
    CHECK_NEAR(t.take("threshold").value(), mean_threshold, 1e-4 * mean_threshold + 3e-7);
  }
}

TEST(percentiles_interpolate) {
  const auto percentile = [](Floats values, float percent) { return percentile_of(values, percent); };
  CHECK_NEAR(percentile({40, 10, 50, 30, 20}, 60), 34, 1e-5);
  CHECK(percentile({6, 5, 4, 3, 2, 1}, 60) == 4);
  CHECK(percentile({7}, 60) == 7);
}

TEST(eq_4_loss) {
  Tape tape;
  // p(class 1) is 3/4 in the first row and 1/2 in the second.
  const Var logits = matrix_of(tape, 2, {0, std::log(3.0F), 5, 5}), counts = matrix_of(tape, 2, {1, 2, 3, 0});
  CHECK_NEAR(cross_entropy(logits, counts, 6)(0, 0),
             -(std::log(0.25) + 2 * std::log(0.75) + 3 * std::log(0.5)) / 6, 1e-6);
}

// Of 60 rows in class 0 and 40 in class 1, the middle observation has 30 and 10. The classes are drawn
// equally often, so the best p there is (10/40) / (10/40 + 30/60) = 1/3.
TEST(eq_4_fit_balances_the_classes) {
  Tape tape;
  Rng rng(1);
  const Var places = matrix_of(tape, 3, {1, 0, 0, 0, 1, 0, 0, 0, 1});
  std::vector<int> place;
  Floats d;
  for (int r = 0; r < 100; ++r) {
    place.push_back(r < 30 ? 0 : r < 70 ? 1 : 2);
    d.push_back(static_cast<float>(r));
  }
  Detector detector(focus_settings(true).detector, 3, rng);
  const Detector::Lesson lesson = detector.label(gather_rows(places, place), d, rng);
  CHECK_NEAR(lesson.threshold, 59.4, 1e-4);
  CHECK_NEAR(detector.fit(lesson).value(), 0.875, 0.03);
  check_values(detector({places}).value(), {0, 1 / 3.0F, 1}, 0.03);

  // With equal discrepancies, class 0 is empty.
  const Floats before = values_of(detector({places}).value());
  CHECK(!detector.fit(detector.label(places, Floats{2, 2, 2}, rng)));
  check_values(detector({places}).value(), before, 0);
}

TEST(auroc_of_known_cases) {
  const auto of = [](std::vector<ScoredRows> rows) { return auroc(rows); };
  CHECK(of({{0.9F, 1, 0}, {0.1F, 0, 5}}) == 1.0F && of({{0.9F, 0, 1}, {0.1F, 5, 0}}) == 0.0F);
  CHECK(of({{0.5F, 2, 0}, {0.5F, 0, 7}}) == 0.5F && !of({{0.5F, 0, 1}, {0.7F, 0, 1}}));
  // Of 2 × 4 pairs, the positive at 0.8 wins 4, and the one at 0.4 wins 1 and ties 2.
  CHECK(of({{0.4F, 1, 0}, {0.6F, 0, 1}, {0.8F, 1, 0}, {0.1F, 0, 1}, {0.4F, 0, 2}}) == 0.75F);
}

TEST(a_fit_logs_the_auroc_against_the_true_conflicts) {
  const std::unique_ptr<Env> env = make_env("corridor", "--episode-length 20");
  Trainer t("ddma", *env, "--width 8 --rounds 1 --detector-every 10 --detector-steps 20");
  t.train(200);
  const Floats all = env->placements();
  Tape tape;
  const Observations o = Observations::from(tape, env->spaces(), all.data(), 959);
  double mean = 0;
  for (const int car : {0, 1}) {
    const Var p = *t.learner().signal(car, o[car]), seen = concat(o[car]);
    double wins = 0;
    for (int a = 0; a < 959; ++a) {
      for (int b = 0; b < 959 && env->in_conflict(car, seen.row(a)); ++b) {
        if (!env->in_conflict(car, seen.row(b))) wins += p(a, 0) > p(b, 0) ? 1 : p(a, 0) == p(b, 0) ? 0.5 : 0;
      }
    }
    CHECK_NEAR(t.learner().measures(*env).at(car).value, wins / 8 / 951, 1e-6);
    mean += wins / 8 / 951 / 2;
  }
  CHECK_NEAR(t.take("auroc").value(), mean, 1e-6);
}

TEST(gain) {
  const FocusSettings paper = focus_settings(true), released = focus_settings(true, "--focus-gain doubled");
  CHECK(focus_gain(0.25F, paper) == 0 && focus_gain(0.5F, paper) == 0 && focus_gain(0.75F, paper) == 0.25F);
  CHECK(focus_gain(0.5F, released) == 0 && focus_gain(0.75F, released) == 1.5F);
}

TEST(eq_5) {
  const auto at = [](std::int64_t steps, float g) {
    return focused({0.1F, 9}, g, false, {steps, 0}, focus_settings(false));
  };
  CHECK_NEAR(at(0, 0.4F).sigma, 0.08, 1e-7);
  CHECK_NEAR(at(250'000, 0.4F).sigma, 0.042, 1e-7);
  CHECK_NEAR(at(900'000, 0.4F).sigma, 0.004, 1e-7);
  CHECK(at(0, 0).sigma == 0 && at(0, 0.4F).epsilon == 0.1F);
}

TEST(eq_6) {
  const FocusSettings by_step = focus_settings(true),
                      by_episode = focus_settings(true, "--focus-clock episode");
  CHECK_NEAR(focused({0.2F}, 0.4F, true, {0, 0}, by_step).epsilon, 0.6, 1e-7);
  CHECK_NEAR(focused({0.2F}, 0.4F, true, {99, 3}, by_step).epsilon, 0.24, 1e-7);
  CHECK_NEAR(focused({0.2F}, 0.4F, true, {99, 3}, by_episode).epsilon, 0.4, 1e-7);
  CHECK(focused({0.9F}, 0.4F, true, {0, 0}, by_step).epsilon == 1);
}

TEST(the_learner_explores_by_its_detector_and_ddma_e_as_its_base) {
  for (const std::string task : {"corridor", "navigation"}) {
    const Context context(task);
    const Spaces spaces = make_env(task)->spaces();
    Trainer full("ddma", *make_env(task)), plain("ddma-e", *make_env(task));
    // After 100 of the corridor's 200 training phases, or half of the particle tasks' noise decay.
    const Clock clock = spaces.discrete ? Clock{2499, 500} : Clock{50'000, 500};
    const double epsilon = spaces.discrete ? 0.505 : 0.075;
    Tape tape;
    Rng rng(1);
    int focused_draws = 0;
    for (int draw = 0; draw < 200; ++draw) {
      const int i = draw % spaces.agents;
      const Vars o = {random_matrix(tape, 1, spaces.own, rng, -9, 9),
                      random_matrix(tape, 1, spaces.others, rng, -9, 9)};
      const double g = std::max(0.0, full.learner().signal(i, o).value()(0, 0) - 0.5);
      focused_draws += g > 0.01 ? 1 : 0;
      const Exploration with = full.learner().exploration(i, o, clock),
                        without = plain.learner().exploration(i, o, clock);
      CHECK_NEAR(with.epsilon, spaces.discrete ? epsilon + g / 50 : epsilon, 1e-6);
      CHECK_NEAR(with.sigma, spaces.discrete ? 0 : 0.181 * g, 1e-6);
      CHECK_NEAR(without.epsilon, epsilon, 1e-6);
      CHECK_NEAR(without.sigma, spaces.discrete ? 0 : 0.075, 1e-6);
    }
    CHECK(focused_draws > 10);
  }
}

// The control must explore as much as the detector does, but never by where the agent is now.
TEST(random_focus_takes_p_from_the_latest_stored_observations) {
  constexpr int kWindow = 4;
  const std::unique_ptr<Env> env = make_env("navigation");
  Trainer t("ddma", *env, "--focus random --focus-gain doubled --detector-window 4");
  t.train(30);
  Tape tape;
  Rng rng(1);
  const Batch stored = t.base().replay().recent(tape, 0, kWindow);
  for (int i = 0; i < env->spaces().agents; ++i) {
    const Floats places = values_of(t.learner().signal(i, stored.o[i])->value());
    std::map<float, int> drawn;
    for (int draw = 0; draw < 400; ++draw) {
      const Vars here = {random_matrix(tape, 1, env->spaces().own, rng, -9, 9),
                         random_matrix(tape, 1, env->spaces().others, rng, -9, 9)};
      t.take("mean_p");
      const float sigma = t.learner().exploration(i, here, {}).sigma;
      const auto p = static_cast<float>(t.take("mean_p").value());
      CHECK_NEAR(sigma, p > 0.5F ? 0.2 * 2 * p : 0, 1e-6);
      ++drawn[p];
    }
    CHECK(drawn.size() == kWindow);
    for (const float p : places) CHECK_NEAR(drawn[p], 100, 35);
  }
}

TEST(a_budget_adds_the_same_exploration_however_rare_a_high_p_is) {
  for (const int one_in : {1, 3, 10}) {
    for (const float g : {0.1F, 0.5F}) {
      float fund = 0;
      double extra = 0;
      for (int step = 0; step < 100'000; ++step) {
        const bool high = step % one_in == 0;
        const float epsilon = spend_fund(0.2F, high ? g : 0, 0.05F, fund);
        CHECK(high ? epsilon <= 1 : epsilon == 0.2F);
        extra += epsilon - 0.2F;
      }
      CHECK_NEAR(extra / 100'000, 0.05, 1e-3);
    }
  }
  float rich = 1000;
  CHECK(spend_fund(0.25F, 0.5F, 0, rich) == 1 && rich == 999.25F);
}

TEST(the_oracle_explores_at_the_true_conflicts_alone) {
  const std::unique_ptr<Env> env = make_env("corridor");
  Trainer t("ddma", *env, "--focus oracle --focus-budget 0.05 --epsilon-start 0.1");
  const Floats all = env->placements();
  for (const int car : {0, 1}) {
    int explored = 0;
    for (int k = 0; k < 959; ++k) {
      Tape& tape = t.training.workspace().tape;
      const Tape::Scope scope(tape);
      const Vars o = Observations::from(tape, env->spaces(), &all[k * all.size() / 959], 1)[car];
      const bool more = t.learner().exploration(car, o, {}).epsilon > 0.1F;
      CHECK(more == env->in_conflict(car, concat(o).row(0)));
      explored += more ? 1 : 0;
    }
    CHECK(explored == 8);
  }
}

TEST(a_run_with_a_budget_resumes_with_its_fund) {
  const std::string settings = "--focus oracle --focus-budget 0.05 --width 8 --rounds 1";
  Trainer first("ddma", *make_env("corridor"), settings), second("ddma", *make_env("corridor"), settings);
  first.train(30);
  load_state_bytes(state_bytes([&](Archive& a) { a(first.training); }),
                   [&](Archive& a) { a(second.training); });
  const Floats all = make_env("corridor")->placements();
  Tape tape;
  for (int k = 0; k < 959; ++k) {
    const Vars o = Observations::from(tape, make_env("corridor")->spaces(), &all[k * all.size() / 959], 1)[0];
    const Clock late = {0, 100'000};
    CHECK(first.learner().exploration(0, o, late).epsilon ==
          second.learner().exploration(0, o, late).epsilon);
  }
}

TEST(the_team_starts_exactly_as_the_single_agent_policy) {
  for (const Task& task : tasks()) {
    for (const std::string method : {"ddma", "ddma-e", "ddma-n"}) {
      const Context context(method + " on " + task.name);
      const Spaces spaces = make_env(task.name)->spaces();
      const Trainer t(method, *make_env(task.name));
      Tape tape;
      Rng rng(1);
      for (int i = 0; i < spaces.agents; ++i) {
        const Expert& expert = t.experts[spaces.twins > 1 ? i : 0];
        const Vars o = {random_matrix(tape, 30, spaces.own, rng),
                        random_matrix(tape, 30, spaces.others, rng)};
        Vars pairs;
        for (int j = 0; j < spaces.agents; ++j) {
          pairs.push_back(random_matrix(tape, 30, spaces.own + kActions, rng));
        }
        const Var output = (*expert.networks[Ddma::kActor])({o[0]}),
                  q = (*expert.networks[Ddma::kCritic])({pairs[0]});
        const auto same = [](Var a, Var b) { return values_of(a.value()) == values_of(b.value()); };
        const bool transfers = method != "ddma-n";
        const Model &actor = t.base().actor(i), &critic = t.base().critic(i);
        CHECK(same(actor(o), output) == transfers && same(actor.target(o), output) == transfers);
        CHECK(same(critic(pairs), q) == transfers && same(critic.target(pairs), q) == transfers);
        CHECK(!transfers ||
              same(t.learner().best_actions(i, o), spaces.discrete ? greedy(output) : tanh(output)));
      }
    }
  }
}

}  // namespace
}  // namespace ddma::test
