// `report --baseline` and `plot`, through the command line.
#include "core/csv.h"
#include "tests/cli/shell.h"

namespace ddma::test {
namespace {

const std::string kSweep = "ddma sweep --seeds 2 --steps 200 --out r" + kTiny;

TEST(a_baseline_is_remembered_by_every_later_report) {
  const Shell sh;
  sh.run(kSweep + "--env navigation --algo maddpg,maac");
  CHECK(!fs::exists(sh / "r/comparisons.csv") && !fs::exists(sh / "r/scores.csv"));
  sh.refuses("ddma report r --baseline vdn", {"'vdn' has no runs here. Valid: maddpg, maac"});
  sh.refuses("ddma report r --baseline 'maddpg, MADDPG'", {"names maddpg twice"});
  sh.refuses("ddma report r --out new --baseline vdn", {"'vdn' has no runs here"});
  sh.run("ddma report r --baseline maddpg", 0, {"navigation, 200 steps, against MADDPG (n = 2)"});
  CHECK(sh.read("r/baseline.txt") == "baseline = maddpg\n" &&
        has(sh.read("r/comparisons.tex"), "{MAAC} & area & "));

  sh.run(kSweep + "--env defense --algo maddpg,maac");
  CHECK(has(sh.read("r/comparisons.csv"), "\ndefense,200,maac,maddpg,end,2,2,"));
  CHECK(has(sh.read("r/index.html"), "Across tasks"));
  sh.run("ddma verify r", 0, {"comparisons.tex", "profile.csv"});
  sh.run("ddma report r --out new --baseline maddpg && rm -r r/runs");
  sh.check_same("r", "new");
  sh.run("echo 'baseline = maac' > r/baseline.txt; ddma verify r | grep DIFFERS.*comparisons.csv");
}

TEST(a_report_lists_each_detectors_auroc_as_eval_prints_it) {
  const Shell sh;
  sh.run("ddma sweep --env corridor --algo ddma,ddma-e --seeds 1 --steps 200 --out r" + kTinyDdma);
  const Table rows =
      parse_csv(sh.read("r/measures.csv"), {"task", "steps", "algo", "seed", "measure", "value"}, "");
  CHECK(rows.size() == 2 && rows[1][2] == "ddma" && rows[1][4] == "AUROC of agent 1's detector");
  sh.run("ddma eval r/runs/corridor-ddma-seed1", 0, {fixed(parse_real(rows[1][5]).value(), 3)});
  sh.write("r/measures.csv", "mine\n");
  sh.refuses("ddma report r", {"measures.csv is in the way"});
}

TEST(an_ambiguous_baseline_is_refused_and_one_that_becomes_so_is_named) {
  const Shell sh;
  const std::string sweep = kSweep + "--env navigation --algo maddpg,maac --gamma ";
  sh.run(sweep + "0.5 && ddma report r --baseline maddpg");
  sh.run(sweep + "0.6", 0, {"the baseline could be any of 'maddpg gamma=0.5', 'maddpg gamma=0.6'"});
  sh.refuses("ddma report r --baseline maddpg",
             {"ambiguous on navigation", "'maddpg gamma=0.5', 'maddpg gamma=0.6'"});
  sh.run("ddma report r --baseline 'maddpg gamma=0.6'");
  CHECK(has(sh.read("r/comparisons.csv"), ",maddpg gamma=0.5,maddpg gamma=0.6,end,"));
}

TEST(no_new_file_replaces_a_users) {
  const Shell sh;
  sh.run(kSweep + "--env navigation,defense --algo maddpg && ddma report r --baseline maddpg");
  for (const std::string name :
       {"baseline.txt", "comparisons.csv", "comparisons.tex", "scores.csv", "profile.csv", "profile.svg"}) {
    const std::string ours = sh.read("r/" + name);
    sh.write("r/" + name, "mine\n");
    sh.refuses("ddma report r --baseline maddpg", {name + " is in the way"});
    if (name != "baseline.txt") {
      sh.refuses(kSweep + "--env navigation --algo maac", {name + " is in the way"});
    }
    sh.write("r/" + name, ours);
  }
  sh.run("rm r/records/sweep/defense-* && rm -r r/runs && ddma report r");
  CHECK(!fs::exists(sh / "r/scores.csv"));
}

TEST(a_short_sweeps_page_is_a_preview_that_leads_with_its_rankings) {
  const Shell sh;
  sh.run(kSweep + "--env navigation --algo maddpg");
  const std::string page = sh.read("r/index.html");
  CHECK(has(page, "only a preview: 200 of 1,000,000 steps in navigation") &&
        has(page, "results/published/paper"));
  CHECK(page.find("Final returns") < page.find("<svg") && !has(page, "claims"));
}

TEST(plot_draws_what_is_asked_and_writes_nothing_else) {
  const Shell sh;
  sh.run(kSweep + "--env navigation --algo maddpg,maac,g2anet");
  const auto before = sh.files("r");
  sh.run(
      "ddma plot r sweep-navigation --out a.svg --algo g2anet,maddpg --smooth 2 --y-range -7000,-1000 "
      "--title 'A & B'");
  const std::string styled = sh.read("a.svg");
  CHECK(styled.find("G2ANet") < styled.find("MADDPG") && has(styled, "MADDPG") && !has(styled, "MAAC"));
  CHECK(has(styled, ">A &amp; B<") && has(styled, ">-7,000<") && has(styled, "mean of 2") &&
        !has(styled, ">random<"));
  sh.run("ddma plot r sweep-navigation --out a.svg --no-footnotes --title none");
  const std::string bare = sh.read("a.svg");
  CHECK(has(bare, "MAAC") && !has(bare, "Changed settings") && !has(bare, "Thick") && !has(bare, "Sweep on"));
  CHECK(sh.files("r") == before);

  const std::string plot = "ddma plot r sweep-navigation ";
  sh.refuses("ddma plot r", {"name a figure", "sweep-navigation"});
  sh.refuses("ddma plot r fig7a", {"name a figure", "sweep-navigation"});
  sh.refuses("ddma plot nowhere fig7a", {"holds no records"});
  sh.refuses(plot + "--algo maac,vdn", {"has no 'vdn'. Valid: maddpg, maac, g2anet"});
  sh.refuses(plot + "--smooth 0", {"smooth"});
  sh.refuses(plot + "--out a.png", {"ending in .svg"});
  for (const char* range : {"5", "1,1", "a,b", "1,2,3", "0,1e300"}) {
    sh.refuses(plot + "--y-range " + range, {"as in -200,0"});
  }
}

TEST(an_export_and_a_reports_picture_never_replace_each_other) {
  const Shell sh;
  sh.run("ddma reproduce fig6a --seeds 1 --steps 100 --out r" + kTinyDdma);
  sh.write("mine.svg", "<svg/>");
  sh.refuses("ddma plot r fig6a --out mine.svg", {"is in the way"});
  sh.refuses("ddma plot r fig6a --out r/fig6a.svg", {"is in the way"});
  sh.refuses("ddma plot r fig6a --smooth 2", {"fig6a has no curves"});
  sh.run("rm r/fig6a.svg && ddma plot r fig6a --no-footnotes --out r/fig6a.svg");
  CHECK(has(sh.read("r/fig6a.svg"), "Seed 1") && !has(sh.read("r/fig6a.svg"), "walls are grey"));
  sh.refuses("ddma report r", {"fig6a.svg is in the way"});
}

}  // namespace
}  // namespace ddma::test
