// Checks that a folder's files are what its records give, and that its records are what this build trains.
#include <algorithm>
#include <iostream>

#include "core/parallel.h"
#include "experiments/cli/checks.h"
#include "experiments/cli/commands.h"
#include "experiments/report/report.h"
#include "experiments/store/format_1.h"
#include "experiments/store/pretrained.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

// Line ends do not count.
Check check_view(const fs::path& file, const std::string& expected) {
  const std::string name = file.filename().string(), remedy = "; `ddma report` rebuilds it";
  if (!fs::exists(file)) return {name, false, "it is missing" + remedy};
  const Strings found = split_lines(read_text(file, std::uintmax_t{1} << 32)), wanted = split_lines(expected);
  if (found == wanted) return {name, true, "as the records give it"};
  const auto line =
      std::mismatch(found.begin(), found.end(), wanted.begin(), wanted.end()).first - found.begin();
  return {name, false, "line " + to_text(line + 1) + " is not as the records give it" + remedy};
}

// In format 1 only the curves' tables are laid out as they are now, and their rows in any order.
std::vector<Check> check_views(const ResultsFolder& folder, const Report& report,
                               const std::vector<Figure>& listed) {
  std::vector<Check> checks;
  for (const std::string& problem : folder.problems()) checks.push_back({"records", false, problem});
  const auto files = report.files();
  if (fs::exists(folder.path() / kPlanFile)) {
    std::cerr << "This folder is of format 1, so only its curves are checked. `ddma report` converts it.\n";
    for (const FigureRuns& runs : report.figures) {
      const std::string name = runs.figure.name + ".csv";
      if (std::string(runs.figure.plot.needs) != "returns" || !fs::exists(folder.path() / name)) continue;
      const Strings lines = split_lines(files.at(name));
      std::set<std::string> known;
      for (const std::string& line : lines) known.insert(line.substr(line.find(',')));
      for (const std::string& line : split_lines(read_text(folder.path() / name, std::uintmax_t{1} << 32))) {
        if (line.empty() || known.contains(line.substr(line.find(',')))) continue;
        checks.push_back({name, false, "no run has its row " + line});
        break;
      }
    }
    return checks;
  }
  for (const auto& [name, text] : files) checks.push_back(check_view(folder.path() / name, text));
  for (const Figure& figure : listed) {
    const std::string name = figure.name + ".csv";
    if (fs::exists(folder.path() / name) && !files.contains(name)) {
      checks.push_back({name, false, "no record is behind it"});
    }
  }
  return checks;
}

// Each run's longest record. A sample takes from every variant in turn, and from both ends of its seeds.
std::vector<const Record*> choose_runs(const std::vector<Variant>& variants, std::size_t most) {
  std::multimap<std::size_t, const Record*> by_turn;
  for (const Variant& variant : variants) {
    for (std::size_t k = 0; const auto& [seed, by_budget] : variant.runs) {
      const Record* const run = by_budget.rbegin()->second;
      const std::size_t turn = std::min(2 * k, 2 * (variant.runs.size() - k) - 1);
      if (run->has("returns") || run->has("divergence")) by_turn.emplace(turn, run);
      ++k;
    }
  }
  std::vector<const Record*> chosen;
  for (const auto& [turn, run] : by_turn) chosen.push_back(run);
  chosen.resize(std::min(chosen.size(), most));
  return chosen;
}

// About half a second of arithmetic, but far enough for every part of the method to have had a turn.
std::int64_t affordable_steps(const RunSettings& settings) {
  constexpr double kFlops = 5e10;
  const Cost& cost = settings.recipe.cost;
  return std::max<std::int64_t>(std::llround(std::min(kFlops / (cost.flops + 1), 1e4)),
                                cost.period + settings.loop.eval_every);
}

Check retrain(const Record& stored, std::int64_t asked) {
  const RunSettings& full = stored.settings;
  std::int64_t steps = std::min(full.loop.steps, asked > 0 ? asked : affordable_steps(full));
  if (steps < full.loop.steps) steps -= steps % full.loop.eval_every;
  const std::string name = Record::file_name(full).substr(0, Record::file_name(full).rfind('-'));
  if (!full.borrowed.empty() && !fs::exists(full.borrowed)) {
    return {name, false, "it cannot be retrained without its pre-training, which was in " + full.borrowed};
  }
  Run run(full.with_steps(steps), load_borrowed(full));
  Record fresh = {run.settings(), {}, {}};
  try {
    run.finish();
    fresh = {run.settings(), run.training().returns(), run.training().env().tables()};
  } catch (const Diverged& cause) {
    fresh = Record::of_diverged(run, cause.what());
  }
  const std::string difference = fresh.difference_from(stored);
  return {name, difference.empty(), difference.empty() ? "to step " + to_text(steps) : difference};
}

}  // namespace

Work verify_command(Options& flags) {
  constexpr std::size_t kSample = 48;
  const Checker checker(flags);
  const int steps =
      flags.integer("steps", 0, {1, 1'000'000'000}, "how far to retrain; by default, a second or so");
  const bool all = flags.boolean("all", false, "retrain every run, and not a sample of " + to_text(kSample));
  return [=](const Call& call) {
    checker.require_room();
    ResultsFolder folder(call.words[0], call.catalogue);
    folder.require_existing();
    folder.inspect_runs();
    const Report report(folder, call.figures);
    const std::vector<const Record*> every = choose_runs(report.variants, folder.entries().size());
    const std::vector<const Record*> runs = all ? every : choose_runs(report.variants, kSample);
    if (runs.empty() && folder.problems().empty()) {
      throw UsageError(call.words[0] + " holds no learning curves to verify");
    }
    for (const Record* run : runs) {
      const LoopSettings& loop = run->settings.loop;
      require_current_arithmetic(run->settings, call.words[0] + " holds results of",
                                 "use the ddma that wrote them");
      if (steps == 0 || steps >= std::min<std::int64_t>(loop.eval_every, loop.steps)) continue;
      throw UsageError("--steps " + to_text(steps) +
                       " would check no training, as the first evaluation after it is at step " +
                       to_text(std::min<std::int64_t>(loop.eval_every, loop.steps)) + "; give at least that");
    }
    std::vector<Check> checks(runs.size());
    for_each_parallel(runs.size(), checker.jobs,
                      [&](std::size_t i) { checks[i] = retrain(*runs[i], steps); });
    for (const Check& check : check_views(folder, report, call.figures)) checks.push_back(check);
    if (runs.size() < every.size()) {
      std::cout << "Retrained " << runs.size() << " of " << every.size() << " runs; --all takes every one.\n";
    }
    return checker.conclude("verify", checks);
  };
}

}  // namespace ddma
