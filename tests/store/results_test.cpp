// A results folder only grows: no command loses, replaces or misstates what is in it.
#include <set>

#include "core/archive.h"
#include "core/csv.h"
#include "core/rng.h"
#include "tests/cli/shell.h"

namespace ddma::test {
namespace {

const std::string kSweep = "ddma sweep --env corridor --algo vdn" + kTiny;
const std::string kFigure = "ddma reproduce fig5a --rounds 2" + kTinyDdma;
const std::string kFull = kFigure + "--seeds 2 --steps 200 --out full ";

Table summary(const Shell& sh, const std::string& folder) {
  return read_csv(sh / (folder + "/summary.csv"), {"task", "rank", "algo", "seeds", "steps", "return"});
}

TEST(records_alone_rebuild_a_folder_and_spare_its_runs) {
  const Shell sh;
  sh.run(kFull + "&& mkdir clone && cp -R full/records clone && ddma report clone && ddma verify clone");
  sh.check_same("full", "clone", true);
  sh.run(kFigure + "--seeds 1 --steps 50 --out clone");
  sh.check_same("full", "clone", true);
  CHECK(split_lines(sh.run(kFigure + "--seeds 3 --steps 200 --out clone --list")).size() == 4);
  sh.run(kFigure + "--seeds 3 --steps 200 --out clone", 0, {"Training 4 run(s)", "8 already done"});
  CHECK(!fs::exists(sh / "clone/listed.csv"));
}

TEST(the_published_folders_are_what_their_records_give) {
  const Shell sh;
  for (const fs::path& folder : fs::recursive_directory_iterator(DDMA_SOURCE_DIR "/results/published")) {
    if (!fs::exists(folder / "records")) continue;
    const std::string name = folder.filename().string();
    sh.run("cp -R " + shell_quote(folder.string()) + " . && cp -R " + name + " rebuilt && cd rebuilt && " +
           "rm *.csv *.svg *.html && ddma report .");
    sh.run("rm -f */sweep-*.csv");  // too large to publish
    sh.check_same(name, "rebuilt", true);
    sh.run("rm -r rebuilt");
  }
  CHECK(fs::exists(sh / "paper/fig7a.csv"));
}

TEST(a_file_that_ddma_did_not_write_is_never_replaced) {
  const Shell sh;
  sh.run(kSweep + "--seeds 1 --steps 50 --out r");
  for (const std::string name :
       {"index.html", "summary.csv", "claims.csv", "sweep-corridor.svg", "sweep-corridor.csv"}) {
    sh.run("rm -rf m old; mkdir m; cp -R r old; echo mine | tee m/" + name + " >old/" + name);
    sh.refuses(kSweep + "--steps 50 --out m", {"m/" + name});
    sh.refuses(kSweep + "--steps 50 --out old", {"old/" + name});
    sh.refuses("ddma report old", {"old/" + name});
  }
  sh.run("rm -r m; mkdir m; cp r/sweep-corridor.csv m");
  sh.refuses(kSweep + "--steps 50 --out m", {"m/sweep-corridor.csv"});
  for (const std::string name :
       {"curve.csv", "curve.svg", "record.txt", "policy.bin", "visits.csv", "checkpoint-5.bin"}) {
    sh.run("rm -r m; mkdir m; echo mine >m/" + name);
    sh.refuses("ddma train --env corridor --algo vdn --steps 50 --out m", {"m/" + name});
  }
}

TEST(no_export_lands_on_a_result_or_a_users_file) {
  const Shell sh;
  const std::string run = "r/runs/corridor-vdn-seed1";
  sh.run(kSweep +
         "--seeds 1 --steps 50 --out r; echo {} >mine.json; echo '<svg/>' >mine.svg; echo a >mine.xml");
  sh.refuses("ddma report r --marl-eval r/summary.csv", {".json"});
  sh.refuses("ddma report r --marl-eval mine.json", {"mine.json"});
  for (const std::string& file : Strings{"mine.svg", "r/sweep-corridor.svg", run + "/curve.svg"}) {
    sh.refuses("ddma play " + run + " --out " + file, {file});
  }
  sh.refuses("ddma eval " + run + " --csv " + run + "/curve.csv", {"curve.csv"});
  sh.refuses("ddma bench --csv r/summary.csv", {"summary.csv"});
  sh.refuses("ddma smoke --record r/claims.csv", {"claims.csv"});
  sh.refuses("ddma smoke --junit mine.xml", {"mine.xml"});
  sh.run("for again in 1 2; do ddma report r --marl-eval a.json && ddma play " + run + " || exit; done");
}

TEST(a_short_seed_is_named_and_the_full_results_stand) {
  const Shell sh;
  sh.run(kFull);
  const auto before = sh.views("full");
  sh.run(kFigure + "--first-seed 5 --seeds 1 --steps 50 --out full", 0,
         {"seed 5, is short: it has only 50 of 200"});
  for (const std::string file : {"summary.csv", "claims.csv", "fig5a.svg", "fig6a.csv"}) {
    CHECK(sh.read("full/" + file) == before.at(file));
  }
  CHECK(has(sh.read("full/index.html"), "seed 5, is short") && has(sh.read("full/fig5a.csv"), "\nvdn,5,50,"));
}

TEST(a_listed_or_abandoned_request_changes_no_result) {
  const Shell sh;
  sh.run(kFull + "&& cp -R full before && " + kFigure + "--steps 300 --seeds 2 --list --out full");
  sh.run(started_until(kFigure + "--steps 1e7 --seeds 3 --checkpoint-every 0 --out full",
                       "ls full/runs/*/checkpoint-* >/dev/null 2>&1") +
             "kill $!; wait $!",
         143);
  sh.run(kFull);
  sh.check_same("full", "before", true);
  sh.run("ddma report full", 1, {"corridor-qmix-seed2 was listed for 300 steps, and is missing"});
  sh.check_same("full", "before", true);
}

TEST(the_advice_on_missing_runs_keeps_the_finished_ones) {
  const Shell sh;
  sh.run(kSweep + "--seeds 2 --steps 50 --list --out r > jobs && head -n 1 jobs | sh");
  sh.run("ddma report r --out joined", 1, {"delete r/listed.csv once `ddma report r` has recorded"});
  sh.run("ddma report r", 1);
  sh.run("rm r/listed.csv && ddma report r --out later");
  sh.check_same("joined", "later", true);
}

TEST(a_list_that_cannot_be_written_fails) {
  if (!fs::exists("/dev/full")) skip("there is no /dev/full");
  const Shell sh;
  sh.run(kSweep + "--list --out r >/dev/full", 1, {"cannot write"});
  CHECK(!fs::exists(sh / "r/listed.csv"));
  sh.run("ddma list >/dev/full", 1, {"cannot write"});
}

TEST(another_value_or_method_is_one_more_labelled_row) {
  const Shell sh;
  const std::string rest = " --seeds 1 --steps 50 --out r", first = kSweep + "--value-rate 0.001,0.01" + rest;
  sh.run(first + " && " + kSweep + "--value-rate 0.05" + rest + " && " + kSweep + "--value-rate 0.2" + rest);
  sh.run("ddma sweep --env corridor --algo qmix" + kTiny + rest);
  CHECK(!has(sh.run(first + " 2>&1"), "Training"));
  std::set<std::string> labels;
  for (const Strings& row : summary(sh, "r")) labels.insert(row[2]);
  CHECK(labels == std::set<std::string>{"vdn value-rate=0.001", "vdn value-rate=0.01", "vdn value-rate=0.05",
                                        "vdn value-rate=0.2", "qmix value-rate=0.001"});
}

TEST(the_last_step_is_always_evaluated) {
  const Shell sh;
  sh.run(
      "ddma sweep --env navigation --algo maddpg --actor-rate 0.0001,0.01 --seeds 1 --steps 900 --width 6 "
      "--out r");
  sh.run("ddma train --env navigation --algo maddpg --steps 900 --eval-every 900 --width 6 --out a");
  const std::string last = read_csv(sh / "a/curve.csv", {"step", "return"}).back()[1];
  CHECK(has(sh.read("r/sweep-navigation.csv"), "\nmaddpg actor-rate=1e-04,1,900," + last + "\n"));
  const Table rows = summary(sh, "r");
  CHECK(rows[0][5] != rows[1][5]);
  CHECK_NEAR(*parse_real(rows[has(rows[0][2], "1e-04") ? 0 : 1][5]), *parse_real(last), 1e-4);
}

TEST(other_budgets_and_worlds_are_ranked_apart) {
  const Shell sh;
  const std::string sweep = "ddma sweep --env defense --seeds 1 --width 6 --eval-every 50 --out r ";
  sh.run(sweep + "--algo maddpg --steps 50 --arena 1,2 && " + sweep + "--algo maac --steps 100");
  const Table rows = summary(sh, "r");
  CHECK(rows.size() == 3);
  for (const Strings& row : rows) CHECK(row[1] == "1" && row[4] == (has(row[2], "maac") ? "100" : "50"));
}

TEST(foreign_and_repeated_files_are_named_and_not_counted) {
  const Shell sh;
  const std::string sweep = "ddma sweep --env navigation --algo maddpg --seeds 2 --steps 100" + kTiny;
  const std::string one = "r/runs/navigation-maddpg-seed1", record = "r/records/sweep/*-seed1-100.txt";
  sh.run(sweep + "--out sound && " + kMaddpg + "--gamma 0.1 --steps 100 --out other");
  const std::pair<std::string, std::string> faults[] = {
      {"cp other/* " + one, "gamma = 0.1"},
      {"cp other/curve.csv " + one, "curve.csv"},
      {"cp other/record.txt " + one, "record.txt"},
      {"cp r/runs/*seed2/* " + one, "a copy of maddpg on navigation, seed 2"},
      {"cp " + record + " r/records/sweep/again.txt", "again.txt"}};
  for (const auto& [fault, named] : faults) {
    sh.run("rm -rf r; cp -R sound r; " + fault + "; ddma report r", 1, {named, "not counted"});
    sh.check_same("r", "sound", true);
  }
  sh.run("rm -r r; cp -R sound r; f=$(ls " + record +
             "); sed 's/^-/-1/' $f >edited; mv edited $f; ddma report r",
         1, {"seed1-100.txt is damaged"});
  CHECK(summary(sh, "r")[0][3] == "1");
  sh.run(sweep + "--out r && rm r/*-before-*");
  sh.check_same("r", "sound");

  sh.run(
      "rm -r r; " + sweep + "--out r --list >list; sed 1d list | sh; cp -R other " + one + "; ddma report r",
      1, {"gamma = 0.1", "seed1 was listed"});
  CHECK(summary(sh, "r").size() == 1 && summary(sh, "r")[0][3] == "1");
}

TEST(a_few_longer_runs_hide_nothing) {
  const Shell sh;
  sh.run(kFull + "&& cp -R full before");
  const std::string claims = sh.read("full/claims.csv");
  sh.run(kSweep + "--seeds 1 --steps 300 --out full");
  CHECK(sh.read("full/claims.csv") == claims);
  sh.run(kFigure + "--seeds 1 --steps 300 --out full");
  CHECK(sh.read("full/claims.csv") == claims && summary(sh, "full").size() == 8);
  sh.run(kFigure + "--seeds 2 --steps 300 --out full");
  CHECK(has(sh.read("full/claims.csv"), "300 of 250,000") && summary(sh, "full").size() == 4);
}

TEST(an_earlier_preview_does_not_let_a_short_seed_cut_a_figure_down) {
  const Shell sh;
  sh.run(kFigure + "--seeds 1 --steps 50 --out full && " + kFull);
  const std::string claims = sh.read("full/claims.csv");
  sh.run(kFigure + "--first-seed 5 --seeds 1 --steps 50 --out full");
  CHECK(sh.read("full/claims.csv") == claims && has(claims, "200 of 250,000"));
  sh.run(kFigure + "--first-seed 9 --seeds 1 --steps 300 --out full");
  CHECK(has(sh.read("full/fig5a.svg"), "VDN has 3 more seeds at other budgets"));
}

TEST(a_figure_outlives_a_longer_run_that_diverges) {
  const Shell sh;
  const std::string routes =
      "ddma reproduce fig6a --seeds 1 --pretrain-steps 0 --critic-rate 1e30 --out r" + kTiny;
  sh.run(routes + "--steps 20 && cp r/fig6a.csv . && " + routes + "--steps 200", 1, {"diverged"});
  sh.run("ddma verify r");
  CHECK(sh.read("r/fig6a.csv") == sh.read("fig6a.csv") && has(sh.read("r/claims.csv"), "fig6a"));
}

TEST(a_later_divergence_leaves_the_shorter_result) {
  const Shell sh;
  const std::string sweep = "ddma sweep --env navigation --algo maddpg --seeds 2 --critic-rate 1e3" + kTiny;
  sh.run(sweep + "--steps 10 --out a; " + sweep + "--steps 100 --out a", 1);
  sh.run(sweep + "--steps 100 --out b; " + sweep + "--steps 10 --out b");
  sh.check_same("a", "b", true);
  CHECK(summary(sh, "a").size() == 2 && summary(sh, "a")[1][4] == "10" && summary(sh, "a")[1][1] == "1");
}

TEST(a_table_that_holds_more_than_the_records_is_kept) {
  const Shell sh;
  sh.run(kSweep + "--seeds 2 --steps 50 --out r && rm -r r/runs r/records/sweep/*seed1-*");
  const std::string table = sh.read("r/sweep-corridor.csv");
  sh.run("ddma report r", 1, {"sweep-corridor.csv had rows that no record has"});
  CHECK(sh.run("cat r/sweep-corridor-before-*.csv") == table);
}

TEST(a_damaged_run_is_trained_again_though_its_record_stands) {
  const Shell sh;
  const std::string sweep = kSweep + "--seeds 2 --steps 50 --out r";
  sh.run(sweep +
         " && cp -R r sound && : >r/runs/corridor-vdn-seed1/policy.bin && rm r/runs/*seed2/policy.bin");
  sh.run(sweep, 0, {"Training 2 run(s)", "policy.bin is damaged"});
  sh.check_same("r", "sound");
}

TEST(a_join_says_which_runs_cannot_share_the_figures) {
  const Shell sh;
  sh.run(kFull + "&& " + kFigure + "--seeds 1 --steps 200 --gamma 0.5 --out other");
  sh.run("ddma report full other --out j", 0,
         {"other are shown as sweeps", "gamma is 0.99 there and 0.5 here"});
  CHECK(sh.read("j/fig5a.csv") == sh.read("full/fig5a.csv") &&
        has(sh.read("j/sweep-corridor.csv"), "vdn gamma=0.5,"));
}

TEST(a_record_survives_other_line_ends) {
  const Shell sh;
  sh.run(kFull + "&& cp -R full before");
  for (const auto& [name, bytes] : sh.files("full/records")) {
    if (!bytes.empty()) {
      sh.write("full/records/" + name, "\xEF\xBB\xBF" + join(split(bytes, '\n'), "\r\n") + "\r\n");
    }
  }
  sh.run("ddma report full");
  sh.check_same("full", "before", true);
}

// At the middle rate only some seeds diverge.
TEST(diverged_seeds_are_shown_and_their_survivors_are_not_ranked) {
  const Shell sh;
  const std::string sweep =
      "ddma sweep --env navigation --algo maddpg --critic-rate 0.001,100,1e30 --seeds 6 --steps 100" + kTiny;
  sh.run(sweep + "--out r", 1, {"diverged at step"});
  const Table rows = summary(sh, "r");
  CHECK(rows.size() == 3 && rows[0][1] == "1" && rows[0][11] == "0" && rows[2][11] == "6");
  CHECK(rows[1][11] != "0" && rows[1][11] != "6");
  for (const Strings& row : {rows[1], rows[2]}) CHECK(row[1].empty() && row[3] == "6" && row[5].empty());
  CHECK(has(sh.read("r/index.html"), "diverged") && has(sh.read("r/sweep-navigation.svg"), "diverged"));
  sh.run(sweep + "--out many --list | sh; ddma report many");
  sh.check_same("r", "many");
}

TEST(changed_settings_are_stated_wherever_results_are) {
  const Shell sh;
  sh.run(kFull + "--gamma 0.5 | tr '\\n' ' '", 0, {"gamma = 0.5"});
  for (const auto& [name, text] : sh.views("full")) {
    const Context context(name);
    CHECK((name.starts_with("fig") && name.ends_with(".csv")) || has(text, "gamma = 0.5"));
  }
}

TEST(verify_fails_on_any_falsified_file) {
  const Shell sh;
  sh.run("ddma reproduce fig7d --seeds 2 --steps 100 --out sound" + kTinyDdma + "&& rm -r sound/runs");
  sh.run("ddma verify sound --junit a.xml", 0, {"navigation-ddma-n-", " 0 failed"});
  sh.refuses("ddma verify sound --steps 49", {"--steps 49", "step 50"});
  const std::pair<std::string, std::string> faults[] = {{"fig7d.csv", "$s/,-/,-1/"},
                                                        {"fig7d.csv", "$s/$/\\\nddma,9,0,1/"},
                                                        {"claims.csv", "s/inconclusive/supported/"},
                                                        {"summary.csv", "2d"},
                                                        {"index.html", "s/inconclusive/supported/"}};
  for (const auto& [file, edit] : faults) {
    sh.run("rm -rf r; cp -R sound r; sed '" + edit + "' sound/" + file + " >r/" + file +
               "; ddma verify r --steps 50 --junit a.xml; test $? = 1",
           0, {"DIFFERS  " + file, " 1 failed"});
    CHECK(has(sh.read("a.xml"), "<failure"));
  }
}

// Changes a record's last return, and gives it a checksum to match.
void forge(const Shell& sh, const std::string& folder) {
  const auto [name, bytes] = *sh.files(folder + "/records/sweep").begin();
  std::string body = bytes.substr(0, bytes.find("[checksum]"));
  body.insert(body.rfind('\n', body.find("\n[episode]") - 1) + 2, "1");
  sh.write(folder + "/records/sweep/" + name, body + "[checksum]\n" + checksum_text(body) + "\n");
}

TEST(a_wrong_number_fails_verify_and_is_refused_by_a_join) {
  const Shell sh;
  const std::string sweep = "ddma sweep --env navigation --steps 100 --seeds 2" + kTiny;
  sh.run(sweep + "--algo maddpg --out a && " + sweep + "--algo maddpg,maac --out b && rm -r a/runs");
  sh.run("ddma report a b --out joined");
  sh.check_same("joined", "b", true);
  sh.refuses("ddma report a b", {"--out"});
  forge(sh, "a");
  sh.run("ddma report a && ddma verify a; test $? = 1", 0,
         {"DIFFERS  navigation-maddpg-", "step 100", " 1 failed"});
  sh.refuses("ddma report a b --out again", {"maddpg on navigation, seed 1", "step 100"});
}

// Every line of every figure's table, without its label, which grows as a sweep does.
std::set<std::string> curve_lines(const Shell& sh) {
  std::set<std::string> lines;
  for (const std::string name : {"fig7d.csv", "sweep-navigation.csv"}) {
    if (!fs::exists(sh / ("r/" + name))) continue;
    for (const std::string& line : split_lines(sh.read("r/" + name))) {
      lines.insert(name + line.substr(line.find(',')));
    }
  }
  return lines;
}

TEST(no_sequence_of_commands_shrinks_or_changes_a_result) {
  const std::string reproduce = "ddma reproduce fig7d --agents 2" + kTinyDdma;
  const std::string sweep = "ddma sweep --env navigation --agents 2 --algo ddma,maddpg" + kTinyDdma;
  for (const std::uint64_t seed : {1, 2, 3}) {
    const Context context("seed " + to_text(seed));
    const Shell sh;
    Rng rng(seed);
    const auto one_of = [&](const Strings& choices) {
      return choices[rng.below(static_cast<int>(choices.size()))];
    };
    sh.run(reproduce + "--seeds 1 --steps 50 --out r");
    for (int turn = 0; turn < 14; ++turn) {
      const auto records = sh.files("r/records");
      const std::set<std::string> lines = curve_lines(sh);
      std::string request = one_of({reproduce, sweep, sweep + "--gamma 0.5 "});
      request += "--out r --seeds 2 --first-seed " + one_of({"1", "2"});
      request += " --steps " + one_of({"50", "100", "150"});
      const std::string killed = request + " --checkpoint-every 0 & sleep 0.0" + to_text(1 + rng.below(9));
      sh.run(one_of({request, request, request + " --list", request + " --list | sed 1d | sh",
                     killed + "; kill -9 $!; wait", "rm -rf r/runs", "ddma report r; test $? -le 1",
                     reproduce + "--gamma 0.1 --out r; test $? = 2"}));
      const auto records_now = sh.files("r/records");
      for (const auto& [name, bytes] : records) CHECK(has(name, ".partial") || records_now.at(name) == bytes);
      const std::set<std::string> lines_now = curve_lines(sh);
      CHECK(std::includes(lines_now.begin(), lines_now.end(), lines.begin(), lines.end()));
    }
    const std::string all = "--seeds 3 --steps 150 --out ";
    for (const std::string folder : {"r", "clean"}) {
      sh.run(reproduce + all + folder + " && " + sweep + "--gamma 0.5,0.95 " + all + folder);
    }
    sh.run("ddma report r");
    sh.check_same("r", "clean", true);
  }
}

}  // namespace
}  // namespace ddma::test
