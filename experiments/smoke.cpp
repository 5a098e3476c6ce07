#include "experiments/smoke.h"

#include "core/errors.h"
#include "core/parallel.h"
#include "experiments/run.h"

namespace ddma {
namespace {

#include "experiments/smoke_hashes.inc"

// Small enough for an emulator, yet each run crosses updates, a wrap of the replay and detector fits. The
// width is no multiple of a vector, and over a kernel block. Exploration is set so that Eq. 5 and 6 matter.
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

std::vector<Case> smoke_cases() {
  Options options = Options::from_lines(kShrunk, "smoke");
  std::vector<Case> cases;
  for (RunSettings& s : every_pair(options)) {
    auto& ddma = s.learner.ddma;
    if (ddma && ddma->focus) ddma->focus->every = s.spaces.discrete ? 4 : 100;  // episodes or steps
    cases.push_back({std::string(s.task->name) + "/" + s.method->name, s});
  }
  // The paper's widths are whole vectors, which take other paths through `nn`.
  options.override_with(
      Options::from_lines("env = navigation \n algo = maac \n width = 128 \n batch = 17", "smoke"));
  cases.push_back({"navigation/maac/full-width", RunSettings::read(options)});
  return cases;
}

std::string final_hash(const RunSettings& settings) {
  Run run(settings);
  try {
    run.finish();
  } catch (const Diverged&) {
    return "diverged";
  }
  Archive archive;
  archive(run);
  char digits[16];
  return {digits, std::to_chars(digits, std::end(digits), archive.checksum(), 16).ptr};
}

}  // namespace

std::vector<SmokeResult> run_smoke(const Strings& names, int threads) {
  std::vector<Case> cases = smoke_cases();
  const Strings known = names_of(cases);
  for (const std::string& name : names) {
    if (!contains(known, name)) {
      throw UsageError("there is no case '" + name + "'. Valid: " + join(known, ", "));
    }
  }
  std::erase_if(cases, [&](const Case& c) { return !names.empty() && !contains(names, c.name); });

  const auto recorded = Options::from_lines(kRecordedHashes, "smoke_hashes.inc").given();
  std::vector<SmokeResult> results(cases.size());
  for_each_parallel(cases.size(), threads, [&](std::size_t i) {
    const std::string& name = cases[i].name;
    results[i] = {name, final_hash(cases[i].settings), recorded.contains(name) ? recorded.at(name).text : ""};
  });
  return results;
}

std::string smoke_record(const std::vector<SmokeResult>& results) {
  std::string lines;
  bool changed = false;
  for (const SmokeResult& result : results) {
    lines += Options::line(result.name, result.hash);
    changed |= !result.recorded.empty() && result.recorded != result.hash;
  }
  return "// Written by `ddma smoke --record`. The number goes up whenever a recorded hash changes.\n"
         "[[maybe_unused]] constexpr int kArithmetic = " +
         to_text(kArithmetic + (changed ? 1 : 0)) +
         ";\n[[maybe_unused]] constexpr const char* kRecordedHashes = R\"(\n" + lines + ")\";\n";
}

}  // namespace ddma
