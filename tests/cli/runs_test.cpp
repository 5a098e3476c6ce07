// What each command writes, and that a run's bytes depend on its settings alone.
#include "core/csv.h"
#include "tests/cli/shell.h"

namespace ddma::test {
namespace {

const std::string kSweep = "ddma sweep --env corridor --steps 100 --rounds 2" + kTinyDdma;

TEST(train_writes_its_files) {
  const Shell sh;
  const std::string folder = "results/runs/navigation-maddpg-paper-seed1";
  sh.run(kMaddpg + "--steps 100", 0, {"at step 100", folder});
  const auto files = sh.files(folder);
  CHECK(files.size() == 6 && has(files.at("curve.svg"), "maddpg on navigation") &&
        files.at("policy.bin").starts_with("ddma policy 1\n"));
  CHECK(has(files.at("settings.txt"), "\nsteps = 100\n"));
  const Strings curve = split_lines(files.at("curve.csv"));
  CHECK(curve.size() == 4 && curve[0].starts_with("step,return,"));
  for (int i = 0; i < 3; ++i) CHECK(curve[i + 1].starts_with(to_text(50 * i) + ","));
  sh.run(kMaddpg + "--steps 100", 0, {"already trained"});
  CHECK(sh.files(folder) == files);
}

TEST(reproduce_writes_every_figure_with_the_digits_of_train) {
  const Shell sh;
  sh.run("ddma reproduce --seeds 1 --steps 100 --rounds 2 --jobs 3 --out r" + kTinyDdma, 0, {"final return"});
  const auto header = [&](const std::string& figure) {
    return split_lines(sh.read("r/" + figure + ".csv"))[0];
  };
  for (const char* figure : {"fig5a", "fig7a", "fig7b", "fig7c", "fig7d"}) {
    CHECK(header(figure) == "algo,seed,step,return");
  }
  CHECK(header("fig5b") == "algo,seed,row,col,visits" && has(sh.read("r/fig5b.csv"), "\nddma-e,1,"));
  CHECK(header("fig6a") == "seed,car,t,row,col");
  CHECK(header("fig6b") == "seed,t,row,col,p");

  sh.run(kDdma + "--steps 100 --out alone");
  sh.check_same("alone", "r/runs/navigation-ddma-seed1");
  const Strings last = split(split_lines(sh.read("alone/curve.csv")).back(), ',');
  for (const char* file : {"r/fig7a.csv", "r/fig7d.csv"}) {
    CHECK(has(sh.read(file), "\nddma,1,100," + last[1] + "\n"));
  }
}

TEST(jobs_and_checkpoints_change_no_byte) {
  const Shell sh;
  const std::string reproduce = "ddma reproduce fig5a --seeds 2 --steps 150 --rounds 2" + kTinyDdma;
  sh.run(reproduce + "--jobs 1 --out a");
  sh.run(reproduce + "--jobs 5 --checkpoint-every 0 --out b");
  sh.check_same("a", "b");
}

// Large enough for threads to be kept on, where there is a core for them.
TEST(threads_change_no_byte) {
  const Shell sh;
  const std::string fits = " --pretrain-steps 200 --detector-every 60 --detector-steps 9";
  for (const std::string& method : Strings{
           "noisy-maddpg", "g2anet", "maddpg --critic-rate 1e30", "mappo --rollout 50", "ddma" + fits,
           "ddma --twin-reward assigned" + fits, "ddma --twin-reward assigned --critic-rate 1e30" + fits}) {
    const std::string train =
        "ddma train --env navigation --steps 300 --eval-every 100 --eval-episodes 1 --algo " + method;
    sh.run("rm -rf a b; " + train + " --threads 1 --out a; " + train + " --threads 3 --out b; ls a/*.csv");
    sh.check_same("a", "b");
  }
}

// With one job at a time, each run could take the pre-training of any before it.
TEST(runs_that_share_a_pretraining_are_as_they_would_be_alone) {
  const Shell sh;
  const std::string common = " --env navigation --steps 100" + kTinyDdma;
  sh.run("ddma sweep --algo ddma,ddma-e,ddma-n --gamma 0.5,0.9 --seeds 2 --jobs 1 --out all" + common);
  for (const std::string method : {"ddma-n", "ddma"}) {
    for (const std::string gamma : {"0.5", "0.9"}) {
      sh.run("rm -rf one; ddma train --seed 2 --out one --gamma " + gamma + " --algo " + method + common);
      sh.check_same("one", "all/runs/navigation-" + method + "-gamma=" + gamma + "-seed2");
    }
  }
}

TEST(the_oracle_needs_a_task_that_knows_its_conflicts) {
  const Shell sh;
  sh.refuses("ddma train --env navigation --actions discrete --algo ddma --focus oracle", {"true conflicts"});
  sh.refuses("ddma train --env corridor --algo ddma --focus-budget 0.1 --focus-clock episode",
             {"focus-clock"});
}

TEST(a_short_run_is_a_prefix_of_a_long_one) {
  const Shell sh;
  for (const std::string& train : {kDdma, "ddma train --env corridor --algo qmix" + kTiny}) {
    sh.run("rm -rf a b; " + train + "--steps 100 --out a && " + train + "--steps 300 --out b");
    CHECK(sh.read("b/curve.csv").starts_with(sh.read("a/curve.csv")));
  }
}

TEST(the_smallest_and_largest_seeds_work) {
  const Shell sh;
  for (const std::string seed : {"0", "18446744073709551615"}) {
    sh.run(kDdma + "--steps 50 --seed " + seed + " --out " + seed);
    sh.run("ddma sweep --env navigation --algo ddma --steps 50 --seeds 1 --out r --first-seed " + seed +
           kTinyDdma);
    sh.check_same(seed, "r/runs/navigation-ddma-seed" + seed);
    CHECK(has(sh.read("r/sweep-navigation.csv"), "\nddma," + seed + ",50,"));
  }
  CHECK(sh.read("0/curve.csv") != sh.read("18446744073709551615/curve.csv"));
}

TEST(a_diverged_run_is_named_and_the_others_go_on) {
  const Shell sh;
  sh.run(kMaddpg + "--steps 300 --seed 3 --critic-rate 1e30 --out a", 1,
         {"maddpg", "seed 3", "diverged at step "});
  CHECK(!fs::exists(sh / "a/policy.bin"));
  sh.run(kSweep + "--algo ddma,vdn --value-rate 1e30,0.001 --seeds 1 --jobs 1 --out r", 1,
         {"vdn", "seed 1", "diverged at step "});
  CHECK(fs::exists(sh / "r/runs/corridor-ddma-seed1/policy.bin"));
  CHECK(has(sh.read("r/sweep-corridor.csv"), "\nvdn value-rate=0.001,1,100,"));
  sh.run("ddma verify r", 0, {" 0 failed"});
  sh.run(kMaddpg + "--steps 50 --seed 3 --out a && ls a/diverged-*.txt a/diverged-*.csv");
}

TEST(a_sweep_gives_each_setting_to_the_methods_that_have_it) {
  const Shell sh;
  sh.run(kSweep + "--algo ddma,vdn --detector-percentile 40,80 --transfer true,false --seeds 1 --out r", 0,
         {"Training 5 run(s)", "rank"});
  sh.run(
      "ddma train --env corridor --algo ddma --steps 100 --rounds 2 --detector-percentile 80 --transfer "
      "false --out a" +
      kTinyDdma);
  sh.check_same("a", "r/runs/corridor-ddma-detector-percentile=80-transfer=false-seed1");
  CHECK(fs::exists(sh / "r/runs/corridor-vdn-seed1/policy.bin"));
  sh.refuses("ddma sweep --env corridor --algo vdn,qmix --detector-percentile 40,80",
             {"--detector-percentile"});
  sh.refuses("ddma sweep --env corridor --algo maac,maddpg", {"maac does not fit", "maddpg does not fit"});
  sh.refuses("ddma sweep --env corridor --algo ddma --tau 0,01", {"--tau", "inside a number"});
}

TEST(a_sweep_skips_what_does_not_fit_and_takes_maps) {
  const Shell sh;
  sh.write("one", "0..1\nB..A\n");
  sh.write("two", "0.#.1\n.._..\nB.#.A\n.....\n.....\n");
  sh.run("ddma sweep --env corridor,defense --algo vdn,maddpg --map one,two --seeds 1 --steps 50 --out r" +
             kTiny,
         0, {"Training 3 run(s)", "Skipped, as maddpg does not fit corridor", "vdn does not fit defense"});
  const Table rows = read_csv(sh / "r/summary.csv", {"task", "rank", "algo"});
  CHECK(rows.size() == 3 && rows[0][2].starts_with("vdn grid=") && rows[0][2] != rows[1][2]);
  for (const Strings& row : rows) CHECK(row[1] == "1");
}

TEST(listed_commands_and_report_equal_one_machine) {
  const Shell sh("Jo's \"big\" $runs");
  sh.write("map", "#0.1\nB._A\n");
  const std::string reproduce =
      "ddma reproduce fig5a fig6b --seeds 1 --steps 100 --rounds 2 --map map" + kTinyDdma;
  sh.run(reproduce + "--out one");
  Strings commands = split_lines(sh.run(reproduce + "--out many --list"));
  CHECK(commands.size() == 4 && !fs::exists(sh / "many/runs"));
  const std::string held_back = commands.back();
  commands.pop_back();
  sh.run("rm map; mkdir elsewhere; cd elsewhere; set -e\n" + join(commands, "\n"));
  const std::string name = split(split(held_back, '/').back(), '\'')[0];
  sh.run("ddma report many", 1, {name, "missing"});
  sh.run(held_back + " && ddma report many");
  sh.check_same("one", "many");
}

TEST(every_particle_method_takes_32_agents) {
  const Shell sh;
  const Strings tasks = {"navigation", "predator-prey", "defense"};
  int n = 0;
  for (const std::string& method : split("ddma ddma-e ddma-n maddpg maac g2anet noisy-maddpg", ' ')) {
    sh.run("ddma train --env " + tasks[n++ % 3] + " --algo " + method + " --out " + method +
           " --agents 32 --steps 12 --eval-every 12 --eval-episodes 1 --episode-length 2 --update-every 12"
           " --width 4 --batch 2" +
           (method.starts_with("ddma") ? " --pretrain-steps 4" : "") +
           (method == "ddma" ? " --detector-every 12 --detector-steps 1 --detector-batch 2" : ""));
    CHECK(!split(split_lines(sh.read(method + "/curve.csv")).back(), ',')[2].empty());  // a critic's loss
  }
}

TEST(a_borrowed_pretraining_equals_ones_own) {
  const Shell sh;
  sh.run(kDdma + "--steps 100 --out source");
  sh.run(kDdma + "--steps 100 --pretrained source --out a");
  CHECK(sh.read("a/curve.csv") == sh.read("source/curve.csv"));
  sh.run(kDdma + "--steps 150 --out source && cd a && ddma train --config settings.txt --out ../b");
  sh.check_same("a", "b");

  sh.run(kMaddpg + "--steps 0 --out plain && " + kDdma + "--steps 0 --seed 2 --out other");
  const std::string train = "ddma train --algo ddma --pretrained ";
  sh.refuses(train + "source --env navigation", {"does not fit", "--width 6"});
  sh.refuses(train + "source --env defense --width 6", {"does not fit", "navigation"});
  sh.refuses(train + "plain --env navigation", {"plain", "pretrained.bin"});
  sh.refuses(kMaddpg + "--pretrained source", {"--pretrained"});
  const std::string borrowing = train + "source --env navigation --width 6 --steps 0 --out c ";
  sh.refuses(borrowing + "--pretrain-steps 90k", {"--pretrain-steps", "has 60"});
  sh.refuses(borrowing + "--twin-reward nearest", {"--twin-reward", "has all"});
  sh.run(borrowing);
  CHECK(has(sh.read("c/settings.txt"), "\npretrain-steps = 60\n"));
  sh.refuses(kDdma + "--steps 100 --pretrained other --out a", {"pretrained-checksum"});
  sh.write("source/pretrained.bin", sh.read("other/pretrained.bin"));
  sh.refuses("ddma train --config a/settings.txt", {"pretrained-checksum"});
}

TEST(a_borrowed_pretraining_is_charged_at_its_own_length_and_may_move) {
  const Shell sh;
  const std::string train = "ddma train --env navigation --algo ddma-e" + kTiny;
  sh.run(train + "--steps 0 --pretrain-steps 70 --out source");
  sh.run("ddma sweep --env navigation --algo ddma-e --seeds 1 --steps 50 --pretrained source --out r" +
         kTiny);
  CHECK(has(sh.read("r/index.html"), "70 steps in navigation"));

  sh.run(train + "--steps 100 --pretrained source --out a && cp a/curve.csv .");
  sh.run("mv source moved && rm a/policy.bin && " + train + "--steps 50 --pretrained moved --out a");
  CHECK(sh.read("a/curve.csv") == sh.read("curve.csv"));
}

TEST(eval_and_play_take_a_run_or_a_yardstick) {
  const Shell sh;
  sh.run(kDdma + "--steps 50 --out a");
  const std::string scores =
      sh.run("ddma eval a --episodes 5", 0, {"ddma on navigation", "return", "collisions"});
  CHECK(sh.run("ddma eval a --episodes 5") == scores &&
        sh.run("ddma eval a --episodes 5 --seed 2") != scores);
  sh.run("ddma eval --env corridor --policy scripted --episodes 5", 0, {"30.0"});
  sh.run("ddma play a && ddma play --env corridor --policy random --out grid.svg");
  for (const char* file : {"episode.svg", "grid.svg"}) CHECK(has(sh.read(file), "<animate"));
  sh.refuses("ddma eval", {"a run's folder"});
  sh.refuses("ddma eval nowhere", {"nowhere"});
  sh.refuses("ddma eval a --agents 4", {"--agents", "would differ"});
  sh.refuses("ddma eval a --gamma 0.5", {"--gamma", "episode-length"});
  sh.refuses("ddma eval a --twin-reward nearest", {"--twin-reward"});
  sh.run("ddma play a --episode-length 25 --out long.svg");
  CHECK(has(sh.read("long.svg"), "in 25 steps") && has(sh.read("episode.svg"), "in 10 steps"));
  sh.refuses("ddma eval --env corridor --policy best", {"'best'", "scripted"});
  sh.refuses("ddma play a --out a/policy.bin", {".svg"});
}

// Only what it reports on is checked, never how fast.
TEST(bench_covers_every_method_on_every_task) {
  const Shell sh;
  sh.run("ddma bench --seconds 0.001 --csv speed.csv", 0, {"FMA peak", "core-hours"});
  const Strings lines = split_lines(sh.read("speed.csv"));
  CHECK(lines.size() == 40 && lines[0] == "env,algo,steps_per_s,gflop_per_s,share_of_peak");
  for (std::size_t i = 1; i < lines.size(); ++i) CHECK(parse_real(split(lines[i], ',')[2]).value_or(0) > 0);
}

TEST(the_best_policy_can_be_asked_for_and_is_exported) {
  const Shell sh;
  sh.run("ddma sweep --env navigation --algo maddpg --seeds 1 --steps 400 --actor-rate 0.01 --out r" + kTiny);
  const std::string run = "r/runs/navigation-maddpg-seed1";
  const Table curve = read_csv(sh / (run + "/curve.csv"), {"step", "return"});
  const auto worse = [](const Strings& a, const Strings& b) { return parse_real(a[1]) < parse_real(b[1]); };
  const std::string step = (*std::max_element(curve.begin(), curve.end(), worse))[0];
  CHECK(step != "400");
  sh.run(kMaddpg + "--actor-rate 0.01 --out then --steps " + step +
         " && ddma eval then --episodes 10 --csv then.csv");
  sh.run("ddma eval --best " + run + " --episodes 10 --csv best.csv", 0, {"best policy, at step " + step});
  CHECK(sh.read("best.csv") == sh.read("then.csv"));

  const std::string json = sh.run("ddma report r --marl-eval out.json >/dev/null && cat out.json");
  const std::string absolute = split(split(json.substr(json.find("absolute_metrics")), '[')[1], ']')[0];
  CHECK_NEAR(*parse_real(absolute), *parse_real(read_csv(sh / "best.csv", {"measure", "mean"})[0][1]), 1e-4);
}

TEST(inspect_draws_a_detector_on_a_grid_or_a_plane) {
  const Shell sh;
  sh.run("ddma train --env corridor --algo ddma --steps 100 --rounds 2 --out grid" + kTinyDdma);
  sh.run(kDdma + "--steps 50 --out plane && " + kMaddpg + "--steps 0 --out plain");
  sh.run(
      "ddma inspect grid --agent 1 --cell '2, 4' --out a.svg && ddma inspect plane && ddma eval grid "
      "--episodes 1",
      0, {"AUROC of agent 1's detector"});
  for (const char* part : {"True conflicts", "Car 0 in the corridor", "Q_single", "cell, 2,4", "Eq. 4"}) {
    CHECK(has(sh.read("a.svg"), part));
  }
  CHECK(has(sh.read("inspection.svg"), "Start 3") && !has(sh.read("inspection.svg"), "True conflicts"));
  sh.refuses("ddma inspect grid --cell 0,3", {"--cell 0,3", "such as"});
  sh.refuses("ddma inspect grid --agent 2", {"--agent"});
  sh.refuses("ddma inspect plain", {"maddpg has nothing to inspect"});
  sh.refuses("ddma inspect grid --out grid/curve.svg", {"curve.svg"});
}

TEST(a_ci_job_gets_files_and_exit_codes) {
  const Shell sh;
  const std::string eval =
      "ddma eval --env corridor --policy scripted --episodes 2 --csv e.csv --min-return ";
  sh.run(eval + "30 && " + eval + "-5");
  sh.run(eval + "30.5", 1, {"below --min-return 30.5"});
  CHECK(sh.read("e.csv").starts_with("measure,mean,low,high,episodes\nreturn,30.0000,30.0000,30.0000,2\n"));
  sh.run("ddma smoke corridor/vdn corridor/qmix --junit a.xml && ddma smoke corridor/vdn --junit a.xml");
  CHECK(has(sh.read("a.xml"), R"(tests="1" failures="0")") &&
        has(sh.read("a.xml"), R"(name="corridor/vdn")"));
}

TEST(every_smoke_case_has_a_recorded_hash) { CHECK(!has(Shell().run("ddma smoke"), "is new")); }

TEST(tables_fit_in_80_columns) {
  const Shell sh;
  const std::string all = sh.run(
      "ddma --help; ddma list; ddma help sweep; ddma help verify; ddma help eval;"
      "ddma reproduce fig7a --seeds 2 --steps 50 --out r" +
      kTinyDdma + "&& ddma verify r");
  for (const std::string& line : split_lines(all)) {
    const Context context(line);
    CHECK(line.size() <= 80);
  }
}

}  // namespace
}  // namespace ddma::test
