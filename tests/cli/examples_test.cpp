// A user's own task or method gets the whole tool.
#include "core/csv.h"
#include "experiments/cli/cli.h"
#include "tests/catalogue.h"
#include "tests/cli/shell.h"

namespace ddma::test {
namespace {

// Leaves a run in a, and a sweep in r.
void use_every_command(const Shell& sh, const std::string& program, const std::string& task,
                       const std::string& method, const std::string& settings) {
  const std::string pair = " --env " + task + " --algo " + method + " --eval-every 50 " + settings;
  const std::string train = program + " train" + pair,
                    sweep = program + " sweep --seeds 2 --steps 100" + pair;
  sh.run(program + " list && " + program + " list --settings && " + program + " help train", 0,
         {task, method});
  sh.run(started_until(train + " --steps 1e7 --checkpoint-every 0 --out a",
                       "ls a/checkpoint-[1-9]*.bin >/dev/null 2>&1") +
             "kill $!; wait $!",
         143);
  const std::string steps = " --steps $(($(ls a | tr -dc 0-9) + 100))";
  sh.run("steps=\"" + steps + "\"; " + train + " $steps --out a && " + train + " $steps --out unbroken");
  sh.check_same("a", "unbroken");
  sh.run(program + " eval a --best --episodes 3", 0, {method + " on " + task});
  sh.run(sweep + " --out r && " + sweep + " --out many --list | sh && " + program + " report many");
  sh.check_same("r", "many");
  sh.run(program + " report r --marl-eval r.json && " + program + " verify r");
  sh.run(program + " smoke " + task + "/" + method, 0, {"is new", "1 passed"});
  sh.refuses("ddma report r", {task == "navigation" ? method : task});
}

double measured(const Shell& sh, const std::string& eval) {
  sh.run(eval + " --episodes 200 --csv score.csv");
  return *parse_real(read_csv(sh / "score.csv", {"measure", "mean"})[0][1]);
}

TEST(own_task) {
  const Shell sh;
  use_every_command(sh, "own_task", "lanes", "ddma",
                    "--pretrain-steps 50 --width 6 --batch 4 --crowding-cost 2");
  sh.run("own_task play a && own_task reproduce fig6a --list");
  CHECK(has(sh.read("r/index.html"), "<animate") && sh.read("r.json").starts_with("{\n\"lanes\""));

  sh.run("own_task train --env lanes --algo ddma --out learned", 0, {"at step 10000"});
  const double random = measured(sh, "own_task eval --env lanes --policy random");
  const double scripted = measured(sh, "own_task eval --env lanes --policy scripted");
  CHECK(measured(sh, "own_task eval learned") - random > 0.7 * (scripted - random));
}

TEST(own_method) {
  const Shell sh;
  const std::string small = "--width 6 --batch 4 --episode-length 10";
  use_every_command(sh, "own_method", "navigation", "maddpg-rnd", small + " --rnd-weight 2");
  sh.run("own_method play a");
  const Table curve = read_csv(sh / "a/curve.csv", {});
  CHECK(split_lines(sh.read("a/curve.csv"))[0].ends_with(",rnd_bonus") && parse_real(curve[1].back()) > 0.0);

  // With no bonus it is MADDPG, under every protocol.
  sh.run(
      "own_method sweep --env navigation --algo maddpg,maddpg-rnd --rnd-weight 0,50 --protocol released "
      "--seeds 1 --steps 300 --out both " +
      small);
  std::map<std::string, std::string> ends;
  for (const Strings& row : read_csv(sh / "both/summary.csv", {})) ends[row[2]] = row[5];
  CHECK(ends.at("maddpg") == ends.at("maddpg-rnd rnd-weight=0") &&
        ends.at("maddpg") != ends.at("maddpg-rnd rnd-weight=50"));
  CHECK(has(sh.run("cat both/runs/*rnd-weight=0*/settings.txt"), "sigma-decay = 1000000"));
  CHECK(split_lines(read_text(DDMA_SOURCE_DIR "/docs/examples/own_method.cpp")).size() < 100);
}

TEST(two_step) {
  const Shell sh;
  use_every_command(sh, "two_step", "two-step", "qmix", "--batch 4");
  CHECK(!has(sh.read("r.json") + sh.read("r/summary.csv"), "corridor"));
  sh.run("two_step bench --seconds 0.01 && two_step eval --env two-step --policy still", 0, {"qmix", "7.00"});
  sh.refuses("two_step play a", {"needs a scene"});
  sh.refuses("two_step eval --env two-step --policy scripted", {"scripted policy"});
  sh.refuses("two_step train --env two-step --algo ddma", {"needs a twin", "mapg, vdn, qmix"});
  sh.refuses("two_step reproduce", {"no figures"});

  const Strings lines = split_lines(sh.run("two_step"));
  const Strings vdn = split(lines[0], ' '), qmix = split(lines[1], ' ');
  CHECK(vdn[0] == "vdn" && vdn.back() == "7" && qmix[0] == "qmix" && qmix.back() == "8");
  CHECK_NEAR(*parse_real(qmix[6]), 6.93, 0.2);
  CHECK_NEAR(*parse_real(qmix[12]), 7.92, 0.2);
}

int status_of_list(const Task& task, const std::vector<Method>& methods) {
  std::string name = "program", command = "list";
  char* arguments[] = {name.data(), command.data()};
  return run_command_line({{task}, methods, {kPaper}}, 2, arguments);
}

TEST(a_default_that_does_not_apply_and_a_repeated_name_are_refused) {
  CHECK(status_of_list(kCorridor, {kVdn.variant("mine", "", "", {"gamma = 0.5"})}) == 0);
  CHECK(status_of_list(kCorridor, {kVdn.variant("mine", "", "", {"actor-rate = 0.5"})}) == 2);
  CHECK(status_of_list(kCorridor, {kVdn.variant("mine", "", "", {"gamma = 2"})}) == 2);
  CHECK(status_of_list(kCorridor, {kVdn, kVdn}) == 2);
  Task misspelt = kCorridor;
  misspelt.defaults = "stpes = 5";
  CHECK(status_of_list(misspelt, {kVdn}) == 2);
}

}  // namespace
}  // namespace ddma::test
