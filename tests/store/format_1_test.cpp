// Files of format 1, as releases 1.0.0 and 1.1.0 wrote them, which every later release must open.
#include "tests/cli/shell.h"

namespace ddma::test {
namespace {

const std::string kCopy = "cp -R " + shell_quote(DDMA_SOURCE_DIR "/tests/stored") + "/. . && ";

// The commands that made the stored folders.
const std::string kReproduce =
    "ddma reproduce fig5a fig5b fig6a fig6b --steps 100 --rounds 2 --grid 0.#.1/.._../B.#.A" + kTinyDdma;
const std::string kSweep =
    "ddma sweep --env navigation --algo maddpg --agents 2 --protocol tuned --actor-rate 0.001,0.01 --steps "
    "120" +
    kTiny;

TEST(a_stored_run_still_opens) {
  const Shell sh;
  sh.run(kCopy + "ddma eval finished --episodes 3 && ddma play finished --out a.svg", 0,
         {"ddma on navigation"});
  sh.refuses("ddma eval finished --best", {"best.bin"});
  sh.run("ddma train --config finished/settings.txt --out finished", 0, {"already trained"});
  sh.run("ddma train --config finished/settings.txt --pretrained finished --out borrowed");
  CHECK(sh.read("borrowed/curve.csv") == sh.read("finished/curve.csv"));
}

// What lies between a file's settings, which a later release adds to, and its checksum.
std::string state_in(const std::string& file) {
  const std::size_t start = file.find('\n', file.find("\npretrained = ") + 1);
  return file.substr(start, file.size() - sizeof(std::uint64_t) - start);
}

TEST(a_stored_checkpoint_still_resumes_to_the_stored_result) {
  const Shell sh;
  const std::string log = sh.run(kCopy + "ddma train --config finished/settings.txt --out interrupted 2>&1");
  CHECK(!has(log, "warning"));
  CHECK(sh.read("interrupted/curve.csv") == sh.read("finished/curve.csv"));
  CHECK(state_in(sh.read("interrupted/policy.bin")) == state_in(sh.read("finished/policy.bin")));
}

// Its settings name twin-reward, which a method without pre-training no longer has.
TEST(a_stopped_run_plays_and_resumes) {
  const Shell sh;
  const std::string train = "ddma train --config stopped/settings.txt --steps 600 --out ";
  sh.run(kCopy + "ddma eval stopped --episodes 3", 0, {"at step 497"});
  CHECK(!has(sh.run(train + "unbroken && " + train + "stopped 2>&1"), "warning"));
  for (const std::string file : {"/curve.csv", "/policy.bin"}) {
    CHECK(sh.read("stopped" + file) == sh.read("unbroken" + file));
  }
}

TEST(a_stored_folder_is_converted_whole_with_or_without_its_runs) {
  for (const std::string removed : {"", "rm -r reproduced/runs && "}) {
    const Shell sh;
    sh.run(kCopy + "cp -R reproduced old && " + removed + "ddma verify reproduced && ddma report reproduced");
    CHECK(!fs::exists(sh / "reproduced/plan.csv"));
    for (const std::string file : {"/fig5a.csv", "/fig5b.csv", "/fig6a.csv", "/fig6b.csv"}) {
      CHECK(sh.read("reproduced" + file) == sh.read("old" + file));
    }
    sh.run("ddma verify reproduced");
    CHECK(has(sh.read("reproduced/index.html"), "ddma on corridor, seed 1: pre-training of twin"));
    // Without its folder, DDMA-E has only the visits of figure 5b, which is all that is asked of it.
    sh.run(kReproduce + "--seeds 2 --out reproduced", 0, {"Training 5 run(s)", "5 already done"});
    sh.run(kReproduce + "--seeds 2 --out fresh");
    for (const std::string file : {"/fig5a.csv", "/fig5b.svg", "/fig6a.svg", "/fig6b.csv", "/claims.csv"}) {
      CHECK(sh.read("reproduced" + file) == sh.read("fresh" + file));
    }
  }
}

TEST(visits_keep_their_own_budget_where_a_curve_stops_short_of_it) {
  const Shell sh;
  sh.run(kCopy +
         "cd reproduced && rm -r runs fig6* && sed '/fig6/d; s/,100,/,120,/' plan.csv >p && mv p plan.csv");
  const std::string visits = sh.read("reproduced/fig5b.csv"), curves = sh.read("reproduced/fig5a.csv");
  sh.run("ddma report reproduced");
  CHECK(sh.read("reproduced/fig5b.csv") == visits && sh.read("reproduced/fig5a.csv") == curves);
  CHECK(has(sh.read("reproduced/claims.csv"), "120 of 250,000") &&
        has(sh.read("reproduced/summary.csv"), ",ddma,1,100,"));
}

TEST(a_stored_sweep_gains_its_last_evaluation_and_still_verifies) {
  const Shell sh;
  CHECK(!has(sh.run(kCopy + kSweep + "--seeds 1 --out swept 2>&1"), "Training"));
  sh.run(kSweep + "--seeds 1 --out fresh && ddma verify swept");
  sh.check_same("swept", "fresh", true);
  sh.run("ddma report swept --marl-eval a.json", 0, {"the final one's"});
}

TEST(faults_in_a_stored_folder_are_named_and_not_counted) {
  const std::string one = "swept/runs/navigation-maddpg-actor-rate=0.001-seed1";
  const auto rows_after = [](const std::string& fault, const Strings& named) {
    const Shell sh;
    sh.run(kCopy + fault + " && ddma report swept", 1, named);
    const Strings rows = split_lines(sh.read("swept/summary.csv"));
    for (std::size_t i = 1; i < rows.size(); ++i) CHECK(split(rows[i], ',')[3] == "1");
    return rows.size() - 1;
  };
  CHECK(rows_after("tail -n 1 swept/plan.csv >row && cat row >>swept/plan.csv", {"twice"}) == 2);
  CHECK(rows_after("cp finished/curve.csv " + one, {"curve.csv", "not counted"}) == 2);
  CHECK(rows_after("rm " + one + "/curve.csv", {"curve.csv"}) == 2);
  CHECK(rows_after("sed '3s/,-/,-9/' " + one + "/curve.csv >c && mv c " + one +
                       "/curve.csv && ! ddma report swept && "
                       "test -e swept/plan.csv && rm " +
                       one + "/curve.csv",
                   {"disagrees with the figures", "step 50"}) == 2);
  CHECK(rows_after("echo 'maddpg actor-rate=0.01,9,0,1' >>swept/sweep-navigation.csv", {"plan lacks"}) == 2);
  CHECK(rows_after("rm -r swept/sweep-*.csv " + one + " && " + kMaddpg +
                       "--agents 2 --protocol tuned --actor-rate 0.001 --steps 120 --gamma 0.1 --out " + one,
                   {"gamma = 0.1", "not counted", "missing"}) == 1);
}

TEST(tuned_runs_on_another_map_keep_the_defaults_that_they_had) {
  const Shell sh;
  sh.run(kCopy + "cd reproduced && rm -r runs && echo 'protocol = tuned' >>settings.txt && ddma report .");
  sh.run("cat reproduced/records/*/corridor-ddma-*", 0, {"twin-start = own\n"});
  sh.run("! grep -x -e 'epsilon-end = 0.1' -e 'entropy-bonus = 0.2' reproduced/records/*/*");
}

// Release 1.0.0 had γ = 0.9 here, as a default that the folder's own settings do not name.
TEST(a_folder_from_an_earlier_tuned_protocol_still_reports_and_verifies) {
  const Shell sh;
  sh.run(
      "mkdir r && ddma train --env corridor --algo vdn --protocol tuned --gamma 0.9 --steps 500 --out "
      "r/runs/a");
  sh.write("r/settings.txt", "protocol = tuned\n");
  sh.write("r/plan.csv",
           "figure,label,run,steps,varied\nsweep-corridor,vdn,a,500,env=corridor algo=vdn seed=1\n");
  sh.run("mv r/runs/a r/runs/a-seed1 && sed s/,a,/,a-seed1,/ r/plan.csv >p && mv p r/plan.csv");
  sh.run("ddma report r && rm -r r/runs && ddma verify r", 0, {"gamma = 0.9"});
}

}  // namespace
}  // namespace ddma::test
