// Files written by release 1.0.0, which every later release must open.
#include "tests/cli/shell.h"

namespace ddma::test {
namespace {

const std::string kCopy = "cp -R " + shell_quote(DDMA_SOURCE_DIR "/tests/stored") + "/. . && ";

TEST(a_stored_run_still_opens) {
  const Shell sh;
  sh.run(kCopy + "ddma eval finished --episodes 3 && ddma play finished --out a.svg", 0,
         {"ddma on navigation"});
  sh.run("ddma train --config finished/settings.txt --out finished", 0, {"already trained"});
  sh.run("ddma train --config finished/settings.txt --pretrained finished --out borrowed");
  CHECK(sh.read("borrowed/curve.csv") == sh.read("finished/curve.csv"));
}

TEST(a_stored_checkpoint_still_resumes_to_the_stored_result) {
  const Shell sh;
  const std::string log = sh.run(kCopy + "ddma train --config finished/settings.txt --out interrupted 2>&1");
  CHECK(!has(log, "warning"));
  CHECK(sh.read("interrupted/curve.csv") == sh.read("finished/curve.csv"));
  CHECK(sh.read("interrupted/policy.bin") == sh.read("finished/policy.bin"));
}

// Release 1.0.0 had γ = 0.9 here, as a default that the folder's own settings do not name.
TEST(a_folder_from_an_earlier_tuned_protocol_still_reports) {
  const Shell sh;
  const std::string vdn = " --protocol tuned --env corridor --algo vdn --steps 50" + kTiny;
  sh.run("ddma sweep --seeds 2 --gamma 0.9 --out r" + vdn);
  const auto before = sh.files("r");
  sh.run("grep -v gamma r/settings.txt >s && mv s r/settings.txt && rm r/*.html r/s*.csv && ddma report r");
  for (const std::string file : {"index.html", "summary.csv"}) CHECK(sh.read("r/" + file) == before.at(file));

  sh.run("rm -r r/runs/*seed2 && ddma train --seed 2 --out r/runs/corridor-vdn-seed2" + vdn);
  sh.run("ddma report r", 1, {"seed2 is left out", "gamma"});
}

}  // namespace
}  // namespace ddma::test
