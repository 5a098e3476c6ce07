// What the program accepts and refuses: flags, settings files and maps.
#include "tests/cli/shell.h"

namespace ddma::test {
namespace {

const std::string kTrain = "ddma train --env navigation --algo maddpg ";

TEST(every_command_has_help) {
  const Shell sh;
  const Strings commands = split("reproduce train sweep report eval play list bench smoke verify", ' ');
  for (const char* asked : {"ddma --help", "ddma -h", "ddma help"}) sh.run(asked, 0, commands);
  for (const std::string& command : commands) {
    sh.run("ddma " + command + " --help", 0, {"Usage: ddma " + command});
  }
  sh.run("ddma help train", 0, {"--out", "--config", "--detector-percentile"});
  CHECK(sh.run("ddma --version").starts_with("ddma " DDMA_VERSION));
  sh.run("ddma list", 0, {"predator-prey", "noisy-maddpg", "fig7d", "released"});
  CHECK(sh.files().empty());
}

TEST(unknown_names_are_refused_with_the_valid_ones) {
  const Shell sh;
  sh.refuses("ddma", {"a command is needed", "reproduce"});
  sh.refuses("ddma trian", {"'trian'", "train"});
  sh.refuses("ddma train --env navigation --algo qmix", {"qmix does not fit navigation", "maddpg"});
  sh.refuses("ddma train --env moon --algo ddma", {"--env", "'moon'", "corridor"});
  sh.refuses("ddma train --env corridor --algo ppo", {"--algo", "'ppo'", "qmix"});
  sh.refuses("ddma train --env corridor", {"--algo is required"});
  sh.refuses(kTrain + "--protocol best", {"'best'", "released"});
  sh.refuses(kTrain + "--stpes 5", {"--stpes", "steps"});
  sh.refuses(kTrain + "-steps 5", {"'-steps'"});
  sh.refuses(kTrain + "--detector-percentile 50", {"--detector-percentile", "maddpg"});
  sh.refuses(kTrain + "--twin-reward nearest", {"--twin-reward", "maddpg"});
  sh.refuses("ddma train --env corridor --algo ddma-n --targets random", {"--targets", "ddma-n"});
  sh.refuses("ddma reproduce fig9", {"'fig9'", "fig5a"});
  sh.refuses("ddma reproduce fig5a --agents 4", {"--agents"});
  sh.refuses("ddma reproduce --seed 4", {"--seeds"});
  sh.refuses("ddma smoke --fast", {"--fast", "jobs"});
  sh.refuses("ddma report", {"a folder is needed"});
  sh.refuses("ddma verify nowhere", {"nowhere", "no records"});
}

TEST(bad_values_are_refused) {
  const Shell sh;
  for (const std::string steps : {"10x", "-5", "nan", "1.5", "1,000", "100.000", "1e10"}) {
    sh.refuses(kTrain + "--steps " + steps, {"--steps", "'" + steps + "'", "whole number"});
  }
  sh.refuses(kTrain + "--gamma 1.5", {"--gamma", "from 0 to 1"});
  sh.refuses(kTrain + "--gamma nan", {"--gamma", "'nan'"});
  sh.refuses(kTrain + "--gamma", {"--gamma needs a value"});
  sh.refuses(kTrain + "--seed 18446744073709551616", {"--seed"});
  sh.refuses(kTrain + "--seed 1 --seed 2", {"--seed", "twice"});
  sh.refuses(kTrain + "--self-touch maybe", {"--self-touch", "'maybe'"});
  sh.refuses(kTrain + "--self-touch=", {"--self-touch needs a value"});
  sh.refuses("ddma reproduce --quick=maybe", {"--quick", "'maybe'"});
  sh.refuses("ddma reproduce --jobs 0", {"--jobs"});
  sh.refuses("ddma reproduce --first-seed 18446744073709551615 --seeds 2", {"--first-seed"});
  sh.write("file", "");
  sh.refuses(kTrain + "--out file", {"is a file"});
  sh.refuses("ddma reproduce --out file", {"is a file"});
}

TEST(what_cannot_fit_in_memory_is_refused) {
  const Shell sh;
  const std::string huge = " --agents 64 --replay-size 1e8 --steps 1e9";
  sh.refuses(kTrain + huge, {"GB of memory", "--replay-size"});
  sh.refuses("ddma reproduce fig7a" + huge, {"GB of memory"});
}

TEST(usual_spellings_mean_what_people_intend) {
  const Shell sh;
  const auto planned = [&](const std::string& flags, const std::string& part) {
    sh.run("rm -rf results; ddma sweep --list --seeds 1 --env Navigation --algo MADDPG " + flags, 0,
           {"--env navigation --algo maddpg ", part});
  };
  for (const char* flags : {"--steps 1e6", "--steps 1_000_000", "--steps=1M"}) {
    planned(flags, "--steps 1000000 ");
  }
  planned("--steps 100k", "--steps 100000 ");
  planned("--critic_rate=5e-3", "--critic-rate 0.005 ");
  planned("--self-touch", "--self-touch true ");
  planned("--protocol released --self-touch false", "--self-touch false ");
  planned("--protocol released --self-touch 0", "--self-touch false ");
  sh.run("ddma reproduce --list --quick Fig6a", 0,
         {"--seed 2 ", "--steps 50000 ", "results/paper-quick/runs"});
  CHECK(split_lines(sh.run("ddma reproduce --list fig6a --self-touch fig7d")).size() == 20 + 3 * 4);
}

TEST(a_runs_own_settings_repeat_it) {
  const Shell sh;
  sh.run(kDdma + "--steps 100 --seed 7 --protocol released --out a");
  sh.run("ddma train --config a/settings.txt --out b");
  sh.check_same("a", "b");
  sh.run("ddma train --config a/record.txt --seed 8 --out c");
  sh.run(kDdma + "--steps 100 --seed 8 --protocol released --out d");
  sh.check_same("c", "d");
}

TEST(typed_settings_equal_flags) {
  const Shell sh;
  sh.run("ddma train --env corridor --algo vdn --steps 100 --gamma 0.9 --eval-every 50 --width 4 --out a");
  sh.write(
      "typed",
      "\xEF\xBB\xBF# mine\r\nenv=corridor\r\n\r\n  Algo: \"VDN\"\r\nsteps = 1e2  # short\r\nsteps = 100\r\n"
      "gamma\t=\t.9\r\neval_every = 50\r\nwidth = 9");
  sh.run("ddma train --config typed --width 4 --out b");
  sh.check_same("a", "b");
}

TEST(errors_in_settings_give_the_line) {
  const Shell sh;
  const auto refused = [&](const std::string& lines, const Strings& parts) {
    sh.write("typed", "env = corridor\nalgo = vdn\n" + lines);
    sh.refuses("ddma train --config typed", parts);
  };
  refused("gamma = 0,9\n", {"typed:3", "decimal point"});
  refused("gamma = 0.9\n\ngamma = 0.8\n", {"typed:5", "twice"});
  refused("gama = 0.9\n", {"typed:3", "gama"});
  refused("gamma 0.9\n", {"typed:3", "name = value"});
  refused(std::string("g\0a\0", 4), {"typed", "UTF-8"});
  sh.refuses("ddma train --config absent", {"absent"});
  sh.write("typed", "sigma-start = 0,5\n");
  sh.refuses("ddma sweep --env defense --algo maddpg --config typed", {"typed:1", "decimal point"});
}

TEST(a_map_is_kept_in_the_settings) {
  const Shell sh;
  sh.run("mkdir mine");
  sh.write("mine/map", "0.#.1\r\n.._..\r\nB.#.A\r\n");
  sh.write("mine/typed", "map = map\n");
  const std::string train = "ddma train --env corridor --algo ddma --steps 100" + kTinyDdma;
  sh.run(train + "--map mine/map --out a");
  sh.run(train + "--config mine/typed --out b");
  sh.check_same("a", "b");
  CHECK(has(sh.read("a/settings.txt"), "grid = 0.#.1/.._../B.#.A\n"));
  CHECK(split_lines(sh.read("a/visits.csv")).size() == 1 + 15);
  sh.run("rm -r mine; ddma train --config a/settings.txt --out c && ddma play c");
  sh.check_same("a", "c");
}

TEST(errors_in_maps_give_the_line_and_column) {
  const Shell sh;
  const auto refused = [&](const std::string& map, const Strings& parts) {
    sh.write("map", map);
    sh.refuses("ddma train --env corridor --algo vdn --map map", parts);
  };
  refused("0..1\nB.A\n", {"line 2, column 4", "short"});
  refused("0.#1\nB.#A\n", {"line 2, column 4", "cannot reach"});
  refused("0.x1\nB..A\n", {"line 1, column 3", "unknown symbol"});
  refused("0..1\nB...\n", {"no 'A'"});
  sh.write("map", "0..1\nB..A\n");
  sh.refuses(kTrain + "--map map", {"navigation"});
}

}  // namespace
}  // namespace ddma::test
