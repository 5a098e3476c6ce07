// Tiny runs of every method on every task it fits, whose weights and returns are compared with recorded
// hashes.
#include <iostream>

#include "core/files.h"
#include "core/parallel.h"
#include "experiments/cli/checks.h"
#include "experiments/cli/commands.h"

namespace ddma {
namespace {

#include "experiments/smoke_hashes.inc"

constexpr const char* kRecordStart = "// Written by `ddma smoke --record`.";

// Small enough for an emulator, yet each run crosses updates, a wrap of the replay and detector fits. The
// width is no multiple of a vector, and over a kernel block. Exploration is set so that Eq. 5 and 6 matter.
// A run takes those of the settings that it has.
constexpr const char* kShrunk = R"(
  steps = 400
  pretrain-steps = 100
  episode-length = 20
  eval-every = 100
  eval-episodes = 2
  replay-size = 150
  batch = 13
  width = 70
  update-every = 8
  target-every = 10
  phase-episodes = 2
  rounds = 2
  rollout = 90
  epsilon-start = 0.3
  detector-window = 120
  detector-steps = 20
  detector-batch = 10
  detector-rate = 0.01
)";

struct Case {
  std::string name;
  RunSettings settings;
};

// Every pair; then, under each other protocol, the first method on each task; then widths that are whole
// vectors, which take other paths through `nn`; then every pair with --actions discrete.
std::vector<Case> smoke_cases(const Catalogue& catalogue) {
  std::vector<Case> cases;
  const auto add = [&](const RunSettings& pair, const std::string& suffix, const std::string& lines) {
    Options options = Options::from_lines(kShrunk, "smoke");
    options.override_with(Options::from_lines(lines, "smoke"));
    options.set("env", pair.task->name);
    options.set("algo", pair.method->name);
    options.set("detector-every", pair.spaces.discrete ? "4" : "100");  // episodes or steps
    cases.push_back(
        {pair.task->name + ("/" + pair.method->name) + suffix, RunSettings::read(options, catalogue)});
  };
  const std::vector<RunSettings> pairs = every_pair(catalogue);
  for (const RunSettings& pair : pairs) add(pair, "", "");
  for (const Protocol& protocol : std::span(catalogue.protocols).subspan(1)) {
    for (const RunSettings& pair : pairs) {
      if (&pair == pairs.data() || (&pair - 1)->task != pair.task) {
        add(pair, "/" + protocol.name, "protocol = " + protocol.name);
      }
    }
  }
  for (const RunSettings& pair : pairs) {
    if (pair.title() == "maac on navigation, seed 1") add(pair, "/full-width", "width = 128 \n batch = 17");
  }
  for (const RunSettings& pair : every_pair_of_either_actions(catalogue)) {
    if (pair.made_discrete()) add(pair, "/discrete", "actions = discrete");
  }
  return cases;
}

// What is logged has no part in it.
std::string final_hash(Run& run) {
  try {
    run.finish();
  } catch (const Diverged&) {
    return "diverged";
  }
  std::vector<float> returns = run.training().returns();
  return checksum_text(state_bytes([&](Archive& archive) {
    run.training().learner().policy_state(archive);
    archive(returns);
  }));
}

// A case that has no recorded hash, as a user's own, must at least resume to the same one.
Check check(const Case& smoke, const Options& recorded) {
  Run run(smoke.settings);
  if (recorded.given().contains(smoke.name)) {
    const std::string hash = final_hash(run), expected = recorded.given().at(smoke.name).text;
    return {smoke.name, hash == expected, hash + (hash == expected ? "" : " but recorded: " + expected)};
  }
  while (run.team_steps() < smoke.settings.loop.steps * 5 / 9) run.step();
  Run resumed(smoke.settings);
  load_state_bytes(state_bytes([&](Archive& a) { a(run); }), [&](Archive& a) { a(resumed); });
  const std::string hash = final_hash(run);
  const bool same = hash != "diverged" && final_hash(resumed) == hash;
  return {smoke.name, same, hash + (same ? " is new" : " is not reached after a resume; check each state()")};
}

std::string record_text(const std::vector<Check>& checks, const Options& recorded) {
  std::string lines;
  bool changed = false;
  for (const Check& check : checks) {
    lines += Options::line(check.name, split(check.detail, ' ')[0]);
    changed |= !check.passed && recorded.given().contains(check.name);
  }
  return kRecordStart +
         (" The number goes up whenever a recorded hash changes.\n[[maybe_unused]] constexpr int kArithmetic "
          "= " +
          to_text(kArithmetic + (changed ? 1 : 0))) +
         ";\n[[maybe_unused]] constexpr const char* kRecordedHashes = R\"(\n" + lines + ")\";\n";
}

}  // namespace

Work smoke_command(Options& flags) {
  const Checker checker(flags);
  const std::string record = flags.text("record", "", "write the hashes to this file, for the next build");
  return [=](const Call& call) {
    if (!record.empty() && !call.words.empty()) throw UsageError("--record needs every case; name none");
    if (!record.empty()) require_export(record, "", {kRecordStart});
    checker.require_room();
    std::vector<Case> cases = smoke_cases(call.catalogue);
    for (const std::string& name : call.words) {
      if (find_named(cases, name) != nullptr) continue;
      throw UsageError("there is no case '" + name + "'. Valid: " + join(names_of(cases), ", "));
    }
    std::erase_if(cases, [&](const Case& c) { return !call.words.empty() && !contains(call.words, c.name); });

    const Options recorded = Options::from_lines(kRecordedHashes, "smoke_hashes.inc");
    std::vector<Check> checks(cases.size());
    for_each_parallel(cases.size(), checker.jobs,
                      [&](std::size_t i) { checks[i] = check(cases[i], recorded); });
    const int status = checker.conclude("smoke", checks);
    if (record.empty()) return status;
    write_text(record, record_text(checks, recorded));
    std::cout << "Wrote " << record << "\n";
    return 0;
  };
}

}  // namespace ddma
