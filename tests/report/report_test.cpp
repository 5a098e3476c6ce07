#include "experiments/report/report.h"

#include "core/csv.h"
#include "core/errors.h"
#include "core/files.h"
#include "experiments/report/animation.h"
#include "experiments/report/claims.h"
#include "experiments/report/tables.h"
#include "tests/helpers.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;
using test::TempDir;

bool holds(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

// Flat curves at the full budget, one for each level. Random scores 0 and scripted 100.
Series flat(const std::string& method, const Sample& levels, const std::string& task = "corridor") {
  Series series = {method, {}, 0, false, {0, 0, 100}};
  const RunSettings settings = RunSettings::read_all(test::flags("--env " + task + " --algo " + method));
  series.steps = settings.loop.steps;
  for (const double level : levels) {
    series.runs.push_back({{}, settings, {}});
    if (settings.pretraining) series.runs.back().pretraining_steps = 100'000;
    for (std::int64_t step = 0; step <= series.steps; step += settings.loop.eval_every) {
      series.runs.back().curve.push_back({step, level, ""});
    }
  }
  return series;
}

Finding finding(const std::string& figure, const std::vector<Series>& series, const std::string& claim) {
  const std::vector<Finding> all = judge({figure, "", Figure::Kind::kCurves, series});
  const auto found = std::find_if(all.begin(), all.end(), [&](const Finding& f) { return f.claim == claim; });
  CHECK(found != all.end());
  return *found;
}

Finding against_vdn(const Series& ddma, const Sample& vdn, const std::string& claim = "DDMA ends highest") {
  return finding("fig5a", {ddma, flat("mapg", Sample(4, 0)), flat("vdn", vdn), flat("qmix", {1, 2, 3, 4})},
                 claim);
}

void add_run(Plan& plan, const std::string& figure, const std::string& method, const std::string& seed,
             const std::string& task = "corridor") {
  plan.rows.push_back({figure,
                       method,
                       task + "-" + method + "-seed" + seed,
                       20,
                       {{"env", task}, {"algo", method}, {"seed", seed}}});
}

Plan empty_plan() {
  return {test::flags("--eval-every 10 --eval-episodes 1 --pretrain-steps 10 --episode-length 5"), {}};
}

void train_all(const Plan& plan, const fs::path& folder) {
  for (const Job& job : plan.jobs(folder)) CHECK(train(job, {1e9, [](double) {}, [](const std::string&) {}}));
}

TEST(start_end_and_area_cover_their_share_of_the_budget) {
  Sample ramp;
  for (int i = 0; i <= 1000; ++i) ramp.push_back(i);
  CHECK(start_of(ramp) == 5 && end_of(ramp) == 950.5 && area_of(ramp) == 500);
  CHECK(start_of({7}) == 7 && end_of({7}) == 7 && area_of({7}) == 7);
  CHECK(area_of({0, 0, 8}) == 2);
}

TEST(higher_must_hold_against_every_rival) {
  const Series ddma = flat("ddma", Sample(4, 30));
  CHECK(against_vdn(ddma, {20, 21, 22, 23}).verdict == Verdict::kSupported);
  CHECK(against_vdn(ddma, {20, 30, 30, 30}).verdict == Verdict::kInconclusive);
  CHECK(against_vdn(ddma, Sample(4, 30)).reason == "an exact tie");
  const Finding beaten = against_vdn(ddma, Sample(4, 31));
  CHECK(beaten.verdict == Verdict::kContradicted && beaten.against == "VDN" && beaten.effect->value == -1);
  CHECK(against_vdn(ddma, Sample(4, 20), "VDN struggles").verdict == Verdict::kSupported);
}

TEST(failing_is_ending_below_15) {
  const auto verdict = [](const Sample& ends) {
    return finding("fig5a", {flat("mapg", ends)}, "MAPG fails").verdict;
  };
  CHECK(verdict(Sample(4, 14)) == Verdict::kSupported);
  CHECK(verdict({0, 0, 0, 30}) == Verdict::kInconclusive);
  CHECK(verdict(Sample(4, 16)) == Verdict::kContradicted);
}

TEST(level_is_within_a_twentieth_of_the_scale) {
  const auto verdict = [](const Sample& ends) {
    std::vector<Series> all = {flat("ddma", ends, "defense")};
    for (const char* rival : {"maddpg", "maac", "g2anet", "noisy-maddpg"}) {
      all.push_back(flat(rival, Sample(4, 50), "defense"));
    }
    return finding("fig7c", all, "DDMA is level with the rest").verdict;
  };
  CHECK(verdict(Sample(4, 54)) == Verdict::kSupported);
  CHECK(verdict({40, 60, 40, 60}) == Verdict::kInconclusive);
  CHECK(verdict(Sample(4, 56)) == Verdict::kContradicted && verdict(Sample(4, 44)) == Verdict::kContradicted);
}

TEST(visits_count_as_near_within_one_cell_of_the_corridor) {
  const auto visiting = [](const char* method, int row, int col) {
    Series series = flat(method, Sample(4, 0));
    for (RunResult& run : series.runs) {
      run.visits.resize(35);
      run.visits[0] = run.visits[row * 7 + col] = 10;
    }
    return series;
  };
  const Finding found = finding("fig5b", {visiting("ddma", 1, 2), visiting("ddma-e", 2, 1)},
                                "Visits gather around the corridor");
  CHECK(found.verdict == Verdict::kSupported && found.effect->value == 0.5);
}

TEST(weak_evidence_is_inconclusive_and_says_why) {
  const auto check = [](const Finding& found, const std::string& reason) {
    CHECK(found.verdict == Verdict::kInconclusive && holds(found.reason, reason));
  };
  Series ddma = flat("ddma", Sample(4, 30));
  check(against_vdn(ddma, Sample(3, 0)), "too few usable seeds: 3 of 4");
  check(finding("fig5a", {ddma}, "VDN struggles"), "no runs of vdn");
  ddma.unfinished = true;
  check(against_vdn(ddma, Sample(4, 0)), "shorter than planned");
  ddma.steps = 3000;
  check(against_vdn(ddma, Sample(4, 0)), "shortened budget: 3,000 of 250,000");
}

TEST(charging_pretraining_delays_the_curve) {
  const Series ddma = flat("ddma", Sample(4, 30));
  CHECK(against_vdn(ddma, Sample(4, 20), "DDMA gets there first").verdict == Verdict::kSupported);
  const Finding charged = against_vdn(ddma, Sample(4, 20), "DDMA gets there first (pre-training charged)");
  CHECK(charged.verdict == Verdict::kContradicted);
  CHECK_NEAR(charged.effect->value, 30 * 0.6 - 20, 0.05);  // two twins take 100,000 of 250,000 steps
}

TEST(scores_are_ranked_and_scaled_on_shared_tasks) {
  Results results;
  for (const char* task : {"navigation", "defense"}) {
    results.figures.push_back(
        {task, "", Figure::Kind::kCurves, {flat("ddma", {20, 20}, task), flat("maddpg", {50, 50}, task)}});
  }
  results.figures.push_back(
      {"corridor", "", Figure::Kind::kCurves, {flat("ddma", {99, 99}), flat("vdn", {0, 0})}});
  CHECK(final_returns(results)[0].series->label == "maddpg" && final_returns(results)[1].rank == 2);
  const AcrossTasks across = across_tasks(results);
  CHECK(across.tasks == Strings{"navigation", "defense"} && across.rows.size() == 2);
  CHECK(across.rows[0].interquartile_mean.value == 0.2 && across.rows[1].beaten_by_first->value == 0);
}

TEST(bad_runs_are_named_and_the_bytes_do_not_depend_on_the_folder) {
  const TempDir here, there;
  Plan plan = empty_plan();
  for (const char* seed : {"10", "9", "1", "2", "3", "4", "5", "6"}) add_run(plan, "fig5a", "vdn", seed);
  plan.rows[0].steps = 10;
  train_all(plan, here.path());
  plan.rows[0].steps = 20;
  const std::string run = (here / "runs/corridor-vdn-seed").string();
  fs::remove_all(run + "1");
  fs::remove(run + "2/policy.bin");
  fs::resize_file(run + "3/policy.bin", 100);
  write_text(run + "4/curve.csv", "step,return\n0,0\n");
  write_text(run + "5/visits.csv", "row,col,visits\n0,0,1\n");
  fs::copy(run + "9", run + "6", fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  fs::copy(here.path(), there.path(), fs::copy_options::recursive);

  const Strings problems = write_report(here.path(), plan).problems;
  const Strings expected = {"seed1 is left out: it is missing",
                            "no policy.bin",
                            "out: policy.bin",
                            "out: curve.csv",
                            "out: visits.csv",
                            "not the planned run: seed",
                            "seed10 has only 10 of 20 steps"};
  CHECK(problems.size() == expected.size());
  for (std::size_t i = 0; i < problems.size(); ++i) {
    const test::Context context(problems[i]);
    CHECK(holds(problems[i], expected[i]) && holds(read_text(here / "index.html"), expected[i]));
  }
  const std::vector<Strings> rows = read_csv(here / "fig5a.csv", {"algo", "seed", "step", "return"});
  CHECK(rows.size() == 5 && rows[0][1] == "9" && rows[3][1] == "10");
  CHECK(read_csv(here / "summary.csv", {"task", "rank", "algo", "seeds", "steps"})[0][4] == "10");

  write_report(there.path(), plan);
  for (const char* file : {"index.html", "claims.csv", "fig5a.svg"}) {
    CHECK(read_text(here / file) == read_text(there / file));
  }
}

TEST(corridor_figures_follow_the_map_and_outlive_their_runs) {
  const TempDir folder;
  Plan plan = empty_plan();
  plan.common.set("grid", "0.#.1/.._../B.#.A");
  for (const char* figure : {"fig5b", "fig6a", "fig6b"}) add_run(plan, figure, "ddma", "1");
  train_all(plan, folder.path());
  CHECK(write_report(folder.path(), plan).problems.empty());
  CHECK(read_csv(folder / "fig5b.csv", {"algo", "seed", "row", "col", "visits"}).size() == 15);
  CHECK(read_csv(folder / "fig6a.csv", {"seed", "car", "t", "row", "col"})[6] ==
        Strings{"1", "1", "0", "0", "4"});
  CHECK(read_csv(folder / "fig6b.csv", {"seed", "t", "row", "col", "p"}).size() == 6);

  const auto published = [&] {
    return read_text(folder / "index.html") + read_text(folder / "fig6a.svg") +
           read_text(folder / "claims.csv");
  };
  const std::string before = published();
  CHECK(holds(before, "corridor-ddma-seed1: pre-training of twin 0"));
  fs::remove_all(folder / "runs");
  write_figure(folder.path(), plan, "fig6a");
  CHECK(write_report(folder.path(), plan).problems.size() == 1);
  CHECK(published() == before);
  CHECK_THROWS(marl_eval_json(folder.path(), plan), UsageError, "no finished run");
}

TEST(labels_stay_text) {
  const TempDir folder;
  Plan plan = empty_plan();
  add_run(plan, "sweep-corridor", "vdn", "1");
  plan.rows[0].label = "<i>a & \"b\", \\";
  train_all(plan, folder.path());
  write_report(folder.path(), plan);
  for (const char* file : {"index.html", "sweep-corridor.svg"}) {
    CHECK(holds(read_text(folder / file), "&lt;i&gt;a &amp; &quot;b&quot;") &&
          !holds(read_text(folder / file), "<i>"));
  }
  CHECK(read_csv(folder / "sweep-corridor.csv", {"algo"})[0][0] == plan.rows[0].label);
  CHECK(holds(marl_eval_json(folder.path(), plan), "\"<i>a & \\u0022b\\u0022, \\u005c\": {"));
}

TEST(marl_eval_keys_match_within_an_environment) {
  const TempDir folder;
  Plan plan = empty_plan();
  add_run(plan, "fig7a", "maddpg", "1", "navigation");
  add_run(plan, "fig7a", "maddpg", "2", "navigation");
  add_run(plan, "fig7a", "maac", "1", "navigation");
  add_run(plan, "fig7c", "maddpg", "1", "defense");
  plan.rows.back().steps = 10;
  train_all(plan, folder.path());
  const std::string json = marl_eval_json(folder.path(), plan);
  const std::string shared = json.substr(0, json.find("\"particles-navigation\""));
  CHECK(holds(shared, "\"step_2\": {\"step_count\": 10, \"return\": [") && holds(shared, "absolute_metrics"));
  CHECK(!holds(shared, "step_3") && !holds(shared, "run_2") && !holds(shared, "maac") && holds(json, "maac"));
}

TEST(any_task_can_be_described_and_animated) {
  for (const Task& task : tasks()) {
    const test::Context context(task.name);
    const auto env = test::make_env(task.name, "--episode-length 1000");
    const Policy policy = yardstick_policy("scripted", 1);
    const std::string svg = animate_episode(*env, policy, nullptr, Rng(1), "a < b");
    CHECK(holds(svg, "<animateTransform") && holds(svg, "a &lt; b") && svg.size() < 30'000);
    const std::vector<Episode> episodes = play_episodes(*env, policy, Rng(1), 2);
    CHECK(holds(describe_episodes(episodes), episodes[0].measures[0].name));
  }
}

}  // namespace
}  // namespace ddma
