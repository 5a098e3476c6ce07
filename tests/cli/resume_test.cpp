// Nothing is lost, mixed or overwritten: signals, a full disk, other budgets, other settings and damage.
#include "tests/cli/shell.h"

namespace ddma::test {
namespace {

// Starts a run in the folder a, too long to end by itself, and waits for a file. Its process is $!.
std::string started(const std::string& train, const std::string& awaited) {
  return started_until(train + "--steps 1e7 --checkpoint-every 0 --out a", awaited);
}

const std::string kAnyCheckpoint = "ls a/checkpoint-*.bin >/dev/null 2>&1";
const std::string kTeamCheckpoint = "ls a/checkpoint-[1-9]??*.bin >/dev/null 2>&1";

int latest_checkpoint(const Shell& sh) {
  int latest = -1;
  for (const auto& [name, bytes] : sh.files("a")) {
    if (name.starts_with("checkpoint-") && name.ends_with(".bin") && !has(name, "last")) {
      latest = std::max(latest, std::stoi(name.substr(11)));
    }
  }
  CHECK(latest >= 0);
  return latest;
}

// Takes the stopped run a little past its checkpoint, and compares it with an unbroken one.
void check_resumes(const Shell& sh, const std::string& train, const Strings& warnings = {}) {
  const std::string steps = "--steps " + to_text(latest_checkpoint(sh) + 100);
  CHECK(has(sh.run(train + steps + " --out a 2>&1", 0, warnings), "damaged") == !warnings.empty());
  sh.run(train + steps + " --out unbroken");
  sh.check_same("a", "unbroken");
}

void flip_a_bit(const Shell& sh, const std::string& file) {
  std::string bytes = sh.read(file);
  bytes[bytes.size() * 3 / 4] ^= 1;
  sh.write(file, bytes);
}

TEST(a_stop_signal_loses_nothing) {
  for (const auto& [signal, status] : {std::pair("INT", 130), std::pair("TERM", 143)}) {
    const Shell sh;
    sh.run(started(kDdma, kTeamCheckpoint) + "kill -s " + signal + " $!; wait $!", status,
           {"same command again"});
    check_resumes(sh, kDdma);
  }
}

TEST(kills_lose_nothing) {
  for (const std::string task : {"corridor --rounds 2", "defense"}) {
    const Shell sh;
    const std::string train =
        "ddma train --algo ddma --pretrain-steps 600 --detector-width 4 --detector-steps 2 "
        "--detector-batch 4 --detector-every 20 --env " +
        task + kTiny;
    // The first checkpoint is at the start of pre-training.
    for (const std::string& awaited : {kAnyCheckpoint, kTeamCheckpoint}) {
      sh.run(started(train, awaited) + "kill -9 $!; wait $!", 137);
    }
    sh.run(started(train, "[ ! -e a/checkpoint-" + to_text(latest_checkpoint(sh)) + ".bin ]") +
               "kill -9 $!; wait $!",
           137);
    check_resumes(sh, train);
  }
}

TEST(a_second_process_is_kept_out) {
  const Shell sh;
  sh.run(started(kMaddpg, kAnyCheckpoint) + kMaddpg +
             "--steps 50 --out a; status=$?; kill $!; wait; exit $status",
         1, {"in use by another ddma process"});
  check_resumes(sh, kMaddpg);
}

// The limit lets the text files through, and stops the binary ones. Outside POSIX mode, bash counts it in KB.
TEST(a_full_disk_loses_nothing) {
  const Shell sh;
  const std::string full = "bash +o posix -c 'ulimit -f 2; exec \"$@\"' - " + kMaddpg;
  sh.run(full + "--steps 100 --checkpoint-every 0 --out a", 1, {"cannot write", "checkpoint"});
  sh.run(full + "--steps 100 --out a", 1, {"cannot write", "best.bin"});
  sh.run(kMaddpg + "--steps 100 --out a && " + kMaddpg + "--steps 100 --out short");
  sh.check_same("a", "short");

  sh.run(full + "--steps 200 --out a", 1, {"cannot write"});
  for (const auto& [name, bytes] : sh.files("short")) CHECK(sh.read("a/" + name) == bytes);
  sh.run(kMaddpg + "--steps 200 --out a && " + kMaddpg + "--steps 200 --out long");
  sh.check_same("a", "long");
}

TEST(shorter_results_stay_until_the_longer_are_there) {
  const Shell sh;
  sh.run(kMaddpg + "--steps 50 --out a && cp -R a short");
  sh.run(started(kMaddpg, kTeamCheckpoint) + "kill $!; wait $!", 143);
  const int checkpoint = latest_checkpoint(sh);
  sh.run(kMaddpg + "--steps 50 --out a", 0, {"already trained"});
  for (const auto& [name, bytes] : sh.files("short")) CHECK(sh.read("a/" + name) == bytes);
  CHECK(latest_checkpoint(sh) == checkpoint);
  check_resumes(sh, kMaddpg);
}

TEST(a_lengthening_keeps_a_checkpoint_from_within_the_shorter_budget) {
  const Shell sh;
  sh.run(started(kMaddpg, kTeamCheckpoint) + "kill $!; wait $!", 143);
  const int step = latest_checkpoint(sh);
  const std::string shorter = kMaddpg + "--steps " + to_text(step + 50) + " --out ";
  sh.run(shorter + "short && cp short/* a && " + shorter + "a", 0, {"already trained"});
  CHECK(latest_checkpoint(sh) == step);
  check_resumes(sh, kMaddpg);
}

TEST(more_is_added_and_less_discards_nothing) {
  const Shell sh;
  const std::string reproduce = "ddma reproduce fig5b --rounds 2" + kTinyDdma;
  sh.run(reproduce + "--seeds 1 --steps 50 --out a");
  sh.run(reproduce + "--seeds 2 --steps 50 --out a", 0, {"Training 2 run(s)", "2 already done"});
  sh.run(reproduce + "--seeds 2 --steps 150 --out a", 0, {"Training 4 run(s)"});
  sh.run(reproduce + "--seeds 2 --steps 150 --out b");
  sh.check_same("a/runs", "b/runs");
  sh.check_same("a", "b", true);
  const auto before = sh.files("a");
  CHECK(!has(sh.run(reproduce + "--seeds 1 --steps 100 --out a 2>&1"), "Training"));
  CHECK(sh.files("a") == before);
}

TEST(other_settings_are_refused_with_the_difference) {
  const Shell sh;
  const std::string reproduce = "ddma reproduce fig6a --seeds 1 --steps 50 --rounds 2" + kTinyDdma;
  sh.run(kMaddpg + "--steps 50 --out a && " + reproduce + "--out r && mkdir typed");
  sh.refuses(kMaddpg + "--gamma 0.5 --out a", {"gamma is 0.95 there and 0.5 here"});
  sh.refuses(kMaddpg + "--seed 2 --out a", {"seed is 1 there and 2 here"});
  sh.refuses(reproduce + "--gamma 0.5 --out r", {"gamma is 0.99 there and 0.5 here"});
  sh.refuses(reproduce + "--out a", {"single run"});
  sh.refuses(kMaddpg + "--out r", {"not a run's folder"});
  sh.write("typed/settings.txt", "# my notes\ngamma = 0.5\n");
  sh.refuses(kMaddpg + "--out typed", {"settings.txt"});

  sh.run("sed 's/^arithmetic.*/arithmetic = 999/' a/settings.txt >new; mv new a/settings.txt");
  sh.refuses(kMaddpg + "--out a", {"arithmetic is 999 there"});
  sh.refuses(reproduce + "--arithmetic 999 --out r", {"arithmetic is 1 there"});
  sh.refuses("ddma train --config a/settings.txt", {"arithmetic 999"});
}

TEST(a_kept_state_goes_on_to_the_same_bytes) {
  const Shell sh;
  // 130 falls between evaluations, and that last one must leave no trace in the longer run.
  sh.run(kDdma + "--steps 130 --keep-state --out a && cp -R a kept");
  CHECK(split_lines(sh.read("a/curve.csv")).back().starts_with("130,"));
  sh.run(kDdma + "--steps 130 --out a", 0, {"already trained"});
  sh.check_same("a", "kept");
  CHECK(!has(sh.run(kDdma + "--steps 300 --out a 2>&1"), "starting again"));
  sh.run(kDdma + "--steps 300 --out unbroken");
  sh.check_same("a", "unbroken");

  sh.run(kDdma + "--steps 130 --out b && " + kDdma + "--steps 300 --out b", 0,
         {"starting again", "pre-training reused", "--keep-state"});
  sh.check_same("b", "unbroken");
}

TEST(a_run_can_be_watched_and_used_before_it_ends) {
  const Shell sh;
  const std::string log =
      sh.run("{ " + started_until(kMaddpg + "--steps 1e8 --out a 2>log", "grep -q latest log") +
             "cp a/curve.csv so-far; kill $!; wait $!; cat log; } 2>/dev/null");
  CHECK(has(log, "latest return -"));
  CHECK(split_lines(sh.read("so-far")).size() > 2 && sh.read("a/curve.csv").starts_with(sh.read("so-far")));

  const std::string step = to_text(latest_checkpoint(sh));
  sh.run("cp -R a b && " + kMaddpg + "--out b --steps " + step);
  CHECK(sh.run("ddma eval a --episodes 5") == sh.run("ddma eval b --episodes 5"));
  sh.run("ddma play a && ddma eval a --best --episodes 5", 0, {"best policy"});
}

// Either would take minutes to reach the end of a step.
TEST(a_stop_signal_ends_a_long_evaluation_or_a_long_update) {
  const Shell sh;
  const std::string evaluating =
      "ddma train --env navigation --algo maac --eval-episodes 100000 --episode-length 9999";
  sh.run(started_until(evaluating + " --out a", "[ -e a/settings.txt ]") + "sleep 0.2; kill $!; wait $!",
         143);
  CHECK(latest_checkpoint(sh) == 0);
  const std::string updating =
      "ddma train --env corridor --algo mapg --rounds 10000 --batch 65536 --width 256";
  sh.run(started_until(updating + " --out b", "[ -e b/settings.txt ]") + "sleep 0.5; kill $!; wait $!", 143);
}

TEST(damaged_results_are_named_and_trained_again) {
  const Shell sh;
  const std::string train = kDdma + "--steps 100 --out a";
  sh.run(train + " && cp -R a sound");
  flip_a_bit(sh, "a/policy.bin");
  sh.run("ddma eval a", 1, {"policy.bin is damaged"});
  sh.run(train, 0, {"policy.bin is damaged"});
  sh.check_same("a", "sound");
  for (const std::string file : {"policy.bin", "curve.csv", "record.txt"}) {
    sh.write("a/" + file, sh.read("a/" + file).substr(0, 120));
    sh.run(train, 0, {file + " is damaged"});
    sh.check_same("a", "sound");
  }
}

TEST(a_damaged_checkpoint_is_named_and_passed_over) {
  const Shell sh;
  sh.run(started(kMaddpg, kTeamCheckpoint) + "kill $!; wait $!", 143);
  const std::string name = "checkpoint-" + to_text(latest_checkpoint(sh)) + ".bin";
  flip_a_bit(sh, "a/" + name);
  check_resumes(sh, kMaddpg, {name + " is damaged"});
}

TEST(foreign_files_are_named_and_left_alone) {
  const Shell sh;
  sh.run(started(kMaddpg, kAnyCheckpoint) + "kill $!; wait $!", 143);
  const std::string checkpoint = "checkpoint-" + to_text(latest_checkpoint(sh)) + ".bin";
  sh.run("mkdir b && cp a/" + checkpoint + " b");
  sh.run(kMaddpg + "--seed 2 --steps 1e7 --out b", 1, {checkpoint + " belongs to another run", "seed"});
  CHECK(sh.read("b/" + checkpoint) == sh.read("a/" + checkpoint));

  sh.run(kMaddpg + "--steps 0 --out c && " + kMaddpg + "--steps 0 --seed 2 --out d && cp d/policy.bin c");
  sh.refuses("ddma eval c", {"policy.bin belongs to another run", "seed"});
  sh.refuses(kMaddpg + "--steps 0 --out c", {"policy.bin belongs to another run"});
  sh.write("c/policy.bin", sh.read("a/" + checkpoint));
  sh.refuses("ddma eval c", {"not a policy file"});
}

}  // namespace
}  // namespace ddma::test
