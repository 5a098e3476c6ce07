#include "experiments/report/verdicts.h"

#include <map>

#include "core/text.h"
#include "tests/check.h"

namespace ddma {
namespace {

// The difference of two of these has a standard error of 0.816 and 6 degrees of freedom. Its interval is
// ±2.00, or ±2.88 when widened for 4 rivals. The interval of one alone is ±1.84.
Sample around(double mean) { return {mean - 1, mean - 1, mean + 1, mean + 1}; }

Ruling ruling_of(Test test, double own, const Sample& rival_means, double margin) {
  std::vector<Sample> rivals;
  for (const double mean : rival_means) rivals.push_back(around(mean));
  return rule_on(test, around(own), rivals, margin, {30});
}

// "supported 0": the verdict, and the effect that it rests on.
std::string outcome(const Ruling& ruling) {
  return verdict_name(ruling.verdict) + (" " + to_text(ruling.deciding));
}

// How often each verdict on "higher" comes up, if the method truly leads all its rivals by `lead`.
template <class Draw>
std::map<Verdict, double> rates(int rival_count, double lead, double margin, Scale scale, Draw draw) {
  constexpr int kTrials = 2000;
  Rng rng(1);
  std::map<Verdict, double> shares;
  for (int trial = 0; trial < kTrials; ++trial) {
    Sample own = draw(rng);
    for (double& value : own) value += lead;
    std::vector<Sample> rivals(rival_count);
    for (Sample& rival : rivals) rival = draw(rng);
    shares[rule_on(Test::kHigher, own, rivals, margin, scale).verdict] += 1.0 / kTrials;
  }
  return shares;
}

Sample ten_normal_seeds(Rng& rng) {
  std::vector<float> draws(10);
  rng.fill_normal(draws);
  return {draws.begin(), draws.end()};
}

Sample twenty_corridor_seeds(Rng& rng) {
  Sample ends(20);
  for (double& end : ends) end = rng.uniform() < 0.3F ? 0 : rng.uniform(29.5F, 30);
  return ends;
}

TEST(higher_and_lower_are_mirror_images) {
  struct Row {
    Sample leads;
    double margin;
    const char* expected;
  };
  const Row rows[] = {
      {{2.1}, 1, "supported 0"},
      {{2.1}, 9, "supported 0"},  // even if the lead is under the margin
      {{1.9}, 1, "inconclusive 0"},
      {{1.9}, 4, "negligible 0"},
      {{-1.9}, 1, "negligible 0"},
      {{-2.1}, 1, "contradicted 0"},
      {{9, 2.1, 9, 9}, 1, "supported 1"},    // support is not corrected ...
      {{9, 9, -2.8, 9}, 1, "negligible 2"},  // ... but the other two are
      {{9, 9, -2.9, -2.8}, 1, "contradicted 2"},
      {{9, 9, 9, -1.8}, 1, "inconclusive 3"},
      {{1, -1.9, 9, 9}, 1, "negligible 1"},
  };
  for (const Row& row : rows) {
    const test::Context context("row " + to_text(&row - rows));
    Sample trailing = row.leads;
    for (double& mean : trailing) mean = -mean;
    CHECK(outcome(ruling_of(Test::kHigher, 0, trailing, row.margin)) == row.expected);
    CHECK(outcome(ruling_of(Test::kLower, 0, row.leads, row.margin)) == row.expected);
  }
}

TEST(a_small_sure_lead_over_one_rival_is_negligible_while_another_is_open) {
  const Ruling ruling = rule_on(Test::kHigher, around(3), {{-50, 50}, around(0)}, 9, {});
  CHECK(outcome(ruling) == "negligible 1");
}

TEST(effects_stay_at_95_percent_and_the_reason_gives_the_widened_interval) {
  const Ruling ruling = ruling_of(Test::kHigher, 0, {-9, 4, -9, -9}, 1);
  CHECK(ruling.effects.size() == 4 && ruling.effects[1].text() == "-4.00 [-6.00, -2.00]");
  CHECK(ruling.reason == "none of the interval widened for 4 rivals, -4.00 [-6.88, -1.12], is above 0");
  CHECK(ruling_of(Test::kLower, 0, {0}, 3).reason ==
        "all of the interval is above -3.00: too small to matter");
}

TEST(level_and_below_have_three_verdicts_and_no_correction) {
  CHECK(outcome(ruling_of(Test::kLevel, 0, {0, 0.9, -0.5, 0}, 3)) == "supported 1");
  CHECK(outcome(ruling_of(Test::kLevel, 0, {0, 0, -1.1, 0}, 3)) == "inconclusive 2");
  CHECK(outcome(ruling_of(Test::kLevel, 0, {0, 0, 2, 5.1}, 3)) == "contradicted 3");
  CHECK(outcome(ruling_of(Test::kBelow, 13.1, {}, 15)) == "supported 0");
  CHECK(outcome(ruling_of(Test::kBelow, 13.2, {}, 15)) == "inconclusive 0");
  CHECK(outcome(ruling_of(Test::kBelow, 16.9, {}, 15)) == "contradicted 0");
}

TEST(every_seed_counts_successes) {
  CHECK(rule_on(Test::kEverySeed, {1, 1, 1}, {}, 0, {}).verdict == Verdict::kSupported);
  CHECK(rule_on(Test::kEverySeed, {0, 0, 0}, {}, 0, {}).verdict == Verdict::kContradicted);
  const Ruling mixed = rule_on(Test::kEverySeed, {1, 0, 1}, {}, 0, {});
  CHECK(mixed.verdict == Verdict::kInconclusive && mixed.reason.starts_with("in 2 of 3 seeds"));
}

TEST(an_inconclusive_verdict_says_how_many_seeds_would_decide_it) {
  // A lead of 0.5 needs t √(2 · 4/3 / n) < 0.5, so n ≥ 43.
  CHECK(ruling_of(Test::kHigher, 0.5, {0}, 0.1).reason.ends_with("; about 45 seeds would decide it"));
  CHECK(ruling_of(Test::kHigher, 0, {0}, 0.01).reason.ends_with("over 1,000 seeds to decide it"));
  CHECK(rule_on(Test::kHigher, {9}, {around(0)}, 1, {})
            .reason.ends_with("cannot show how many would decide it"));
}

// 2 (1 − 0.025^(1/2n)) < 0.05 needs n ≥ 73.
TEST(an_exact_tie_is_negligible_only_with_enough_seeds) {
  const auto tie = [](int seeds) {
    return rule_on(Test::kHigher, Sample(seeds, 30), {Sample(seeds, 30)}, 1.5, {30, true});
  };
  CHECK(tie(20).reason.ends_with("about 75 seeds would decide it"));
  CHECK(tie(72).verdict == Verdict::kInconclusive && tie(73).verdict == Verdict::kNegligible);
}

// Each error should come up at most 2.5% of the time. The limit adds three standard errors of the simulation.
TEST(false_verdicts_are_rare) {
  constexpr double kLimit = 0.036;
  for (const int rivals : {1, 3, 4}) {
    const test::Context context(to_text(rivals) + " rivals");
    for (auto shares : {rates(rivals, 0, 2, {30}, ten_normal_seeds),
                        rates(rivals, 0, 15, {30, true}, twenty_corridor_seeds)}) {
      CHECK(shares[Verdict::kSupported] < kLimit);
      CHECK(shares[Verdict::kContradicted] > 0 && shares[Verdict::kContradicted] < kLimit);
    }
    const double dismissed = rates(rivals, 1, 1, {30}, ten_normal_seeds)[Verdict::kNegligible];
    CHECK(dismissed > 0 && dismissed < kLimit);
  }
}

}  // namespace
}  // namespace ddma
