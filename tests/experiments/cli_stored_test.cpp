// Files written by release 1.0.0, which every later release must open.
#include "tests/experiments/cli.h"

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

}  // namespace
}  // namespace ddma::test
