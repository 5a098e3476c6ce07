// The report's parts, on made-up records.
#include "experiments/report/report.h"

#include "experiments/paper/figures.h"
#include "experiments/report/animation.h"
#include "experiments/report/marl_eval.h"
#include "tests/catalogue.h"

namespace ddma {
namespace {

bool holds(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

std::size_t count_of(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

// A folder that is never saved.
class MadeUp {
 public:
  // A flat curve for each level, from `seed` on. Episodes are short, so that yardsticks are quick to measure.
  void add(const std::string& task, const std::string& flags, const Sample& levels, const Tables& tables = {},
           int seed = 1) {
    for (const double level : levels) {
      const std::string line = "--episode-length 1 --eval-every 2500 --env " + task + " --algo " + flags +
                               " --seed " + to_text(seed++);
      Record record = {RunSettings::read_all(test::flags(line), catalogue), {}, tables};
      record.returns.assign((record.settings.loop.steps + 2499) / 2500 + 1, static_cast<float>(level));
      folder.add(record, shelf);
    }
  }

  void add_diverged(const std::string& task, const std::string& flags, int seed) {
    add(task, flags, {0}, {{"divergence", "stage,step,cause\ntraining,3000,a NaN\n"}}, seed);
  }

  // Random scores 0 and scripted 100, so a return's margin is 5.
  const std::vector<Variant>& variants() {
    variants_ = arrange(folder);
    for (Variant& variant : variants_) variant.blank.yardsticks = {0, 0, 100};
    return variants_;
  }

  Finding finding(const Figure& figure, const std::string& text) {
    figures_ = gather_figures(variants(), {figure});
    CHECK(figures_.size() == 1);
    const std::vector<Finding> all = judge(figures_[0]);
    const auto found =
        std::find_if(all.begin(), all.end(), [&](const Finding& f) { return f.text() == text; });
    CHECK(found != all.end());
    return *found;
  }

  Catalogue catalogue = test::catalogue();
  test::TempDir root;
  ResultsFolder folder{root / "r", catalogue};
  std::string shelf = kPaperShelf;

 private:
  std::vector<Variant> variants_;
  std::vector<FigureRuns> figures_;
};

Sample around(double mean, std::size_t seeds = 4) {
  Sample levels;
  while (levels.size() < seeds) levels.push_back(mean + (levels.size() % 2 == 0 ? -1 : 1));
  return levels;
}

// All of figure 7's rivals end near 20, but for MAAC.
void add_rivals(MadeUp& runs, const std::string& task, const Sample& maac, const std::string& flags = "") {
  for (const std::string& rival : kParticleRivals) {
    runs.add(task, rival + flags, rival == "maac" ? maac : around(20));
  }
}

TEST(start_end_and_area_cover_their_share_of_the_budget) {
  Curve ramp;
  for (int i = 0; i <= 1000; ++i) ramp.steps.push_back(i);
  ramp.returns = ramp.steps;
  CHECK(ramp.start() == 5 && ramp.end() == 950.5 && ramp.area() == 500);
  const Curve untrained = {{0}, {7}};
  CHECK(untrained.start() == 7 && untrained.end() == 7 && untrained.area() == 7);
}

TEST(a_last_step_between_evaluations_weighs_only_its_own_length) {
  const Curve curve = {{0, 100, 200, 210}, {0, 0, 21, 63}};
  CHECK(curve.start() == 0 && curve.end() == 42 && curve.area() == (10.5 * 100 + 42 * 10) / 210);
  MadeUp runs;
  runs.add("corridor", "vdn --steps 6000", {1});
  CHECK(runs.variants()[0].at(6000).curves()[0].steps == Sample{0, 2500, 5000, 6000});
}

TEST(higher_must_hold_against_every_rival) {
  const std::pair<Sample, Verdict> cases[] = {{around(40), Verdict::kSupported},
                                              {around(60), Verdict::kContradicted},
                                              {around(50), Verdict::kNegligible},
                                              {{20, 70, 20, 70}, Verdict::kInconclusive}};
  for (const auto& [maac, verdict] : cases) {
    MadeUp runs;
    runs.add("navigation", "ddma", around(50));
    add_rivals(runs, "navigation", maac);
    const Finding found = runs.finding(kFig7a, "DDMA ends higher");
    CHECK(found.verdict == verdict && found.against == "MAAC" && found.margin == 5 && found.seeds == 4);
    CHECK(found.effect->value == 50 - average(maac) && found.comparisons.size() == 4);
  }
}

TEST(lower_is_the_mirror_image) {
  MadeUp runs;
  runs.add("navigation", "ddma", around(50));
  runs.add("navigation", "ddma-n", around(40));
  runs.add("navigation", "ddma-e", around(60));
  CHECK(runs.finding(kFig7d, "DDMA-N is slower").verdict == Verdict::kSupported);
  CHECK(runs.finding(kFig7d, "DDMA-E ends lower").verdict == Verdict::kContradicted);
}

TEST(level_is_within_a_twentieth_of_the_span) {
  for (const auto& [end, verdict] : {std::pair(22, Verdict::kSupported),
                                     {25, Verdict::kInconclusive},
                                     {28, Verdict::kContradicted},
                                     {12, Verdict::kContradicted}}) {
    MadeUp runs;
    runs.add("defense", "ddma", around(end));
    add_rivals(runs, "defense", around(20));
    CHECK(runs.finding(kFig7c, "DDMA is level with the rest").verdict == verdict);
  }
}

// With 20 seeds and a span of 100, the corridor's interval is widened to about ±17.
TEST(failing_is_ending_below_15) {
  for (const auto& [end, verdict] :
       {std::pair(-3, Verdict::kSupported), {0, Verdict::kInconclusive}, {33, Verdict::kContradicted}}) {
    MadeUp runs;
    runs.add("corridor", "mapg", Sample(20, end));
    CHECK(runs.finding(kFig5a, "MAPG fails").verdict == verdict);
  }
}

// Half of the visits are to car 0's start, and half to this cell of the paper's map.
Tables visiting(int row, int col) {
  std::string table = "row,col,visits\n";
  for (int cell = 0; cell < 35; ++cell) {
    table +=
        csv_line({to_text(cell / 7), to_text(cell % 7), cell == 0 || cell == row * 7 + col ? "10" : "0"});
  }
  return {{"visits", table}};
}

TEST(visits_are_near_within_one_cell_of_the_corridor) {
  MadeUp runs;
  runs.add("corridor", "ddma", Sample(20, 0), visiting(1, 2));
  runs.add("corridor", "ddma-e", Sample(20, 0), visiting(2, 1));
  const Finding gather = runs.finding(kFig5b, "Visits gather around the corridor");
  CHECK(gather.verdict == Verdict::kSupported && gather.margin == 0.05);
  CHECK_NEAR(gather.effect->value, 0.5 - 7.0 / 31, 1e-12);  // 7 of the 31 open cells are near
  const Finding cause = runs.finding(kFig5b, "The detector is why visits gather");
  CHECK(cause.verdict == Verdict::kSupported && cause.effect->value == 0.5);
}

// Car 0 is at its start, by the corridor, elsewhere, and by its goal. Shape 37 is that car, and 38 the other.
Tables driving(double near, double elsewhere, int home = 2, int collisions = 0) {
  const std::string n = to_text(near), e = to_text(elsewhere);
  return {
      {"episode", csv_text({{"step", "x37", "y37", "p0"},
                            {"0", "0", "0", e},
                            {"1", "2", "1", n},
                            {"2", "5", "1", e},
                            {"3", "5", "3", n}})},
      {"outcome",
       csv_text({{"measure", "value"}, {"cars home", to_text(home)}, {"collisions", to_text(collisions)}})}};
}

TEST(every_seed_must_bring_both_cars_home_unharmed) {
  const auto verdict = [](const Tables& most, const Tables& last) {
    MadeUp runs;
    runs.add("corridor", "ddma", Sample(19, 0), most);
    runs.add("corridor", "ddma", {0}, last, 20);
    return runs.finding(kFig6a, "Both cars arrive with no collision").verdict;
  };
  CHECK(verdict(driving(0, 0), driving(0, 0)) == Verdict::kSupported);
  CHECK(verdict(driving(0, 0), driving(0, 0, 2, 1)) == Verdict::kInconclusive);
  CHECK(verdict(driving(0, 0, 1), driving(0, 0, 2, 1)) == Verdict::kContradicted);
}

TEST(strength_near_the_corridor_and_goal_is_set_against_the_rest) {
  for (const auto& [near, verdict] : {std::pair(1.0, Verdict::kSupported), {0.0, Verdict::kContradicted}}) {
    MadeUp runs;
    runs.add("corridor", "ddma", Sample(20, 0), driving(near, 0.25));
    const Finding found = runs.finding(kFig6b, "p is high near the corridor and the goal");
    CHECK(found.verdict == verdict && found.effect->value == near - 0.25 && found.margin == 0.1);
  }
}

TEST(weak_evidence_is_inconclusive_and_says_why) {
  const auto reason = [](const std::string& flags, std::size_t seeds, bool diverges) {
    MadeUp runs;
    runs.add("navigation", "ddma" + flags, around(50, seeds));
    runs.add("navigation", "ddma-n" + flags, around(0));
    if (diverges) runs.add_diverged("navigation", "ddma-n", 5);
    CHECK(runs.finding(kFig7d, "DDMA-E is fast").reason == "no usable runs of ddma-e");
    const Finding found = runs.finding(kFig7d, "DDMA-N is slower");
    CHECK(found.verdict == Verdict::kInconclusive);
    return found.reason;
  };
  CHECK(reason("", 3, false) == "too few usable seeds: 3 of 4");
  CHECK(reason(" --steps 5000", 4, false) == "shortened budget: 5,000 of 1,000,000 steps");
  CHECK(reason("", 4, true) == "DDMA-N diverged in 1 of 5 seeds");
}

TEST(charging_pretraining_delays_the_curve) {
  MadeUp runs;
  runs.add("navigation", "ddma --pretrain-steps 400k", around(50));
  add_rivals(runs, "navigation", around(40));
  CHECK(runs.finding(kFig7a, "DDMA learns faster").verdict == Verdict::kSupported);
  const Finding charged = runs.finding(kFig7a, "DDMA learns faster (pre-training charged)");
  CHECK(charged.verdict == Verdict::kContradicted);
  CHECK_NEAR(charged.effect->value, 50 * 0.6 - 40, 0.1);
  CHECK(runs.finding(kFig7a, "DDMA ends higher (pre-training charged)").effect->value == 10);
}

TEST(a_few_longer_runs_hide_none_and_a_short_run_cuts_none) {
  MadeUp runs;
  runs.add("corridor", "vdn --steps 20000", {1});
  runs.add("corridor", "vdn --steps 10000", {2, 3}, {}, 2);
  runs.add("corridor", "vdn --steps 5000", {4}, {}, 4);
  runs.add_diverged("corridor", "vdn --steps 10000", 5);
  const std::vector<Variant>& variants = runs.variants();
  const Variant& vdn = variants.at(0);
  CHECK(vdn.budgets() == std::vector<std::int64_t>{20'000, 10'000});
  CHECK(vdn.at(20'000).per_seed(&Curve::end) == Sample{1} && vdn.at(20'000).diverged.size() == 1);
  CHECK(vdn.at(10'000).per_seed(&Curve::end) == Sample{1, 2, 3} &&
        vdn.at(10'000).curves()[0].steps.back() == 10'000);
  CHECK(vdn.at(2500).runs.size() == 5 && vdn.at(2500).diverged.empty());  // seed 5 got that far
  CHECK(vdn.at(2501).runs.empty());
  CHECK(short_runs(variants) ==
        Strings{"vdn on corridor, seed 4, is short: it has only 5,000 of 10,000 steps"});
}

TEST(extending_one_method_leaves_its_rivals_in_the_figure) {
  MadeUp runs;
  runs.add("navigation", "ddma --steps 10000", around(50));
  add_rivals(runs, "navigation", around(20), " --steps 5000");
  const FigureRuns figure = gather_figures(runs.variants(), {kFig7a}).at(0);
  CHECK(figure.series.size() == 5 && figure.series[0].steps == 5000);
}

TEST(labels_hold_what_tells_runs_apart_and_numbers_go_by_size) {
  MadeUp runs;
  runs.shelf = kSweepShelf;
  for (const char* flags : {"vdn --width 100", "vdn --width 20", "qmix --width 20"}) {
    runs.add("corridor", flags + std::string(" --batch 8"), {0});
  }
  for (const char* flags : {"maddpg", "maac"}) {
    runs.add("defense", flags, {0});  // their widths differ by default
  }
  Strings labels;
  for (const Variant& variant : runs.variants()) labels.push_back(variant.blank.label());
  CHECK(labels == Strings{"vdn width=20", "vdn width=100", "qmix width=20", "maddpg", "maac"});
}

TEST(rankings_share_ties_and_never_mix_worlds_budgets_or_survivors) {
  MadeUp runs;
  runs.shelf = kSweepShelf;
  runs.add("navigation", "maddpg", around(10));
  runs.add("navigation", "maac", around(30));
  runs.add("navigation", "g2anet", around(30));
  runs.add("navigation", "ddma", around(99));
  runs.add_diverged("navigation", "ddma", 5);
  runs.add("navigation", "maddpg --agents 2", around(99));
  runs.add("navigation", "noisy-maddpg --steps 5000", around(99));
  const std::vector<Ranking> rankings = rank(runs.variants());
  CHECK(rankings.size() == 3 && rankings[0].first().place() == "navigation agents=2, 1,000,000 steps");
  CHECK(rankings[0].rows.size() == 1 && rankings[2].rows.size() == 1);
  Strings order;
  for (const Ranking::Row& row : rankings[1].rows) {
    order.push_back(to_text(row.rank) + " " + row.series.label_in_world());
  }
  CHECK(order == Strings{"1 maac", "1 g2anet", "3 maddpg", "0 ddma"});
  CHECK(rankings[1].table().back() == Strings{"", "DDMA agents=3", "5", "1 diverged"});
}

// From SciPy 1.10.1: ttest_ind(equal_var=False), t.interval, and mannwhitneyu's U over the number of pairs.
TEST(comparisons_match_scipy) {
  MadeUp runs;
  runs.add("navigation", "maddpg", {10, 14, 9, 12, 15});
  runs.add("navigation", "maac", {18, 21, 16, 25});
  runs.add("navigation", "g2anet", {11, 17, 12, 13, 20, 8});
  const Table rows = parse_csv(comparisons_csv(compare(runs.variants(), "maddpg")), {}, "");
  const auto start = [&](int row) { return join({rows.at(row).begin(), rows.at(row).begin() + 13}, " "); };
  CHECK(rows.size() == 4);
  CHECK(start(0) == "navigation 1000000 maac maddpg end 4 5 8.0000 2.1591 13.8409 0.01699 0.06796 1.0000");
  CHECK(start(3) == "navigation 1000000 g2anet maddpg area 6 5 1.5000 -3.3211 6.3211 0.4951 0.9902 0.5833");
}

// The margin is 5. MAAC's lead over MADDPG has p = 0.04, which two baselines do not spoil.
TEST(a_comparison_gives_verdicts_against_each_baseline) {
  MadeUp runs;
  runs.add("navigation", "ddma", {9, 10, 10, 11});
  runs.add("navigation", "maddpg", {9, 10, 10, 11});
  runs.add("navigation", "maac", {10.5, 11.5, 11.5, 12.5});
  runs.add("navigation", "g2anet", {-1, 0, 0, 1});
  runs.add("navigation", "noisy-maddpg", {50, 51, 52});
  const auto verdicts = [&](const std::string& baselines) {
    Strings found;
    for (const Comparison& c : compare(runs.variants(), baselines)) {
      add_once(
          found,
          join({c.own.label(), c.baseline->label(), verdict_name(c.higher), verdict_name(c.level)}, " "));
    }
    return found;
  };
  CHECK(verdicts("maddpg") == Strings{"ddma maddpg negligible supported", "maac maddpg supported supported",
                                      "g2anet maddpg contradicted contradicted",
                                      "noisy-maddpg maddpg inconclusive inconclusive"});
  CHECK(contains(verdicts("maac"), "ddma maac contradicted supported"));
  const Strings both = verdicts("maddpg, maac");
  CHECK(both.size() == 7 && contains(both, "maac maddpg supported supported") &&
        contains(both, "ddma maac negligible supported"));
}

TEST(a_comparison_has_one_world_one_budget_and_no_diverged_seed) {
  MadeUp runs;
  runs.shelf = kSweepShelf;
  runs.add("navigation", "maddpg --steps 10000", around(10));
  runs.add("navigation", "ddma --steps 20000", around(15));
  runs.add("navigation", "maac --steps 5000", around(12));
  runs.add("navigation", "g2anet --steps 10000", around(99));
  runs.add_diverged("navigation", "g2anet --steps 10000", 5);
  runs.add("navigation", "noisy-maddpg --steps 3000", around(99));
  runs.add("navigation", "maac --steps 10000 --agents 2", around(99));
  Strings found;
  for (const Comparison& c : compare(runs.variants(), "maddpg")) {
    CHECK(std::isnan(c.holm) == !c.obstacle.empty() && (!c.baseline || c.baseline->steps == c.own.steps));
    add_once(found, c.own.label() + " at " + to_text(c.own.steps) + ": " +
                        (c.obstacle.empty() ? fixed(c.difference.value, 0) : c.obstacle));
  }
  CHECK(found ==
        Strings{"maac agents=2 at 10000: the baseline has no runs there", "ddma agents=3 at 10000: 5",
                "g2anet agents=3 at 10000: G2ANet agents=3 diverged in 1 of 5 seeds",
                "maac agents=3 at 5000: 2",
                "noisy-maddpg agents=3 at 3000: MADDPG agents=3 has no curve that ends at this step"});
  for (const Comparison& c : compare(runs.variants(), "g2anet")) CHECK(c.own.steps < 5000 || std::isnan(c.p));
}

TEST(scores_cover_the_shared_tasks_and_name_who_lacks_one) {
  MadeUp runs;
  runs.add("navigation", "ddma", {10, 20, 90, 130});
  runs.add("defense", "ddma", {40, 50, 60, -20});
  runs.add("corridor", "ddma", {0, 0});
  for (const char* task : {"navigation", "defense"}) {
    for (const char* method : {"maddpg", "maac"}) runs.add(task, method, {45, 45});
  }
  runs.add_diverged("defense", "maac", 3);
  const std::vector<Variant>& variants = runs.variants();
  const Scores scores(variants, rank(variants), "maddpg");
  CHECK(scores.tasks == Strings{"navigation, 1,000,000 steps", "defense, 1,000,000 steps"});
  const Scores::Row& ddma = scores.rows[0];
  CHECK_NEAR(ddma.mean.value, 0.425, 1e-12);  // SciPy's trim_mean
  CHECK_NEAR(ddma.gap.value, (0.9 + 0.8 + 0.1 + 0.6 + 0.5 + 0.4 + 1.2) / 8, 1e-12);
  CHECK(holds(scores.csv(), "ddma,probability_of_improvement,0.5000,") &&
        holds(scores.profile_csv(), "ddma,0.5,0.3750,"));
  CHECK(holds(scores.csv(), "\nmaac,optimality_gap,,,,") && scores.rows[2].lacks == Strings{"defense"});
  CHECK(scores.table().size() == 3 && scores.table()[0][3] == "P(better than MADDPG)");
  CHECK(scores.left_out == Strings{"corridor is left out: too few of the methods have a score there.",
                                   "MAAC is left out: it has no score on defense."});
}

TEST(the_page_opens_with_the_verdicts_and_their_limits) {
  MadeUp runs;
  runs.add("navigation", "ddma", around(500));
  runs.add("navigation", "ddma-n", around(400));
  runs.add("navigation", "ddma-e", around(600));
  Figure figure = kFig7d;
  const std::string page = Report(runs.folder, {figure}).files().at("index.html");
  std::size_t last = 0;
  for (const char* part : {"test 3 of the paper's claims: 2 supported, 1 contradicted",
                           "support these: in the navigation task, “DDMA-N is slower”, “DDMA-E is fast”.",
                           "contradict these: in the navigation task, “DDMA-E ends lower”.",
                           "planned: 4 of 30 seeds in navigation", "changed settings: episode-length = 1",
                           "class=\"interval\"", "A return is", "id=\"fig7d\"", "Final returns"}) {
    const test::Context context(part);
    last = page.find(part, last);
    CHECK(last != std::string::npos);
  }
  CHECK(count_of(page, "class=\"interval\"") == 3 && !holds(page, "preview") && holds(page, "single seeds"));

  runs.add("navigation", "ddma", around(500, 26), {}, 5);
  figure.planned_seeds = 4;
  const std::string settled = Report(runs.folder, {figure}).files().at("index.html");
  CHECK(!holds(settled, "provisional") && !holds(settled, "single seeds"));
}

TEST(a_users_text_stays_text) {
  const std::string text = R"([<i>a & "b", \_%)";
  MadeUp runs;
  runs.shelf = kSweepShelf;
  for (const char* task : {"navigation", "defense"}) {
    for (const char* method : {"ddma", "maddpg"}) {
      runs.add(task, method + std::string(" --steps 5000"), around(0));
    }
  }
  runs.catalogue.methods[0].name = runs.catalogue.methods[0].title = runs.catalogue.methods[0].summary = text;
  const Report report(runs.folder, {}, "maddpg");
  const auto files = report.files();
  for (const char* name : {"index.html", "sweep-defense.svg", "profile.svg"}) {
    const test::Context context(name);
    CHECK(holds(files.at(name), "[&lt;i&gt;a &amp; &quot;b&quot;") && !holds(files.at(name), "<i>a"));
  }
  for (const char* name :
       {"sweep-defense.csv", "summary.csv", "comparisons.csv", "scores.csv", "profile.csv"}) {
    const test::Context context(name);
    CHECK(contains(parse_csv(files.at(name), {}, name).at(0), text));
  }
  CHECK(holds(files.at("comparisons.tex"),
              R"({[\textless{}i\textgreater{}a \& "b", \textbackslash{}\_\%} & end & )"));
  Strings notes;
  CHECK(holds(marl_eval_json(report.variants, notes), "\"[<i>a & \\u0022b\\u0022, \\u005c_%\": {"));
}

TEST(marl_eval_gets_even_steps_matching_keys_and_the_best_policy) {
  const Tables policies = {{"policies", "policy,step,return\nfinal,5000,11\nbest,2500,22\n"}};
  MadeUp runs;
  runs.add("navigation", "maddpg --steps 10000", {1, 2}, policies);
  runs.add("navigation", "maac --steps 10000", {3}, policies);
  runs.add("defense", "maddpg --steps 10000", {4}, policies);
  runs.add("defense", "maac --steps 6000", {5}, policies);
  Strings notes;
  const std::string json = marl_eval_json(runs.variants(), notes);
  const std::string shared = json.substr(0, json.find("\"particles-navigation\""));
  CHECK(holds(shared, R"("step_1": {"step_count": 2500, "return": [4]})") &&
        holds(shared, R"("step_4": {"step_count": 10000,)") && holds(json, "\"particles-6000-steps\""));
  CHECK(count_of(shared, R"("absolute_metrics": {"return": [22]})") == 2);
  CHECK(!holds(shared, "step_5") && !holds(shared, "run_2") && !holds(shared, "maac") && holds(json, "maac"));
  CHECK(notes == Strings{"an environment has only the seeds that all its curves have"});
}

TEST(any_task_can_be_animated) {
  for (const Task& task : test::tasks()) {
    const test::Context context(task.name);
    const auto env = test::make_env(task.name, "--episode-length 1000");
    const std::string svg =
        animate(film_episode(*env, yardstick_policy("scripted", 1), nullptr, Rng(1), 200), "a < b", "");
    CHECK(holds(svg, "<animateTransform") && holds(svg, "a &lt; b") && svg.size() < 30'000);
  }
}

}  // namespace
}  // namespace ddma
