// Measuring speed on this machine: each method on each task, on one core.
#include <iostream>

#include "core/files.h"
#include "core/stopwatch.h"
#include "core/system.h"
#include "experiments/batch/scheduler.h"
#include "experiments/batch/sweep.h"
#include "experiments/cli/commands.h"

namespace ddma {
namespace {

struct Speed {
  double pretraining_seconds, steps_per_second, flops;
};

// Whole periods are timed, so that what a rule does now and then counts in proportion.
Speed measure(Run& run, double seconds) {
  const Stopwatch pretraining;
  while (run.pretraining()) run.step();
  const double before = pretraining.seconds();
  const auto period =
      std::max<std::int64_t>(run.settings().recipe.cost.period, run.settings().loop.eval_every);
  const Stopwatch training;
  do {
    for (const std::int64_t end = run.team_steps() + period; run.team_steps() < end && !run.finished();) {
      run.step();
    }
  } while (training.seconds() < seconds && !run.finished());
  const double spent = training.seconds();
  return {before, static_cast<double>(run.team_steps()) / spent,
          2 * run.training().workspace().tape.dense_work / spent};
}

// Methods with the same pre-training share the first's, and its time.
std::map<std::string, Speed> measure_all(const std::vector<RunSettings>& pairs, double seconds) {
  std::map<std::string, Speed> speeds;
  std::map<std::string, std::pair<Experts, double>> shared;
  for (const RunSettings& settings : pairs) {
    const std::string key = settings.pretraining_identity();
    auto earlier = shared.extract(key);
    Run run(settings, earlier ? std::optional(std::move(earlier.mapped().first)) : std::nullopt);
    Speed& speed = speeds[settings.series()] = measure(run, seconds);
    if (earlier) speed.pretraining_seconds = earlier.mapped().second;
    if (settings.recipe.pretraining) {
      shared.try_emplace(key, std::move(run.experts()), speed.pretraining_seconds);
    }
  }
  return speeds;
}

}  // namespace

Work bench_command(Options& flags) {
  const float seconds = flags.real("seconds", 0.6F, {0.001F, 3600}, "training time for each method and task");
  const std::string csv = flags.text("csv", "", "also write the table to this file");
  return [=](const Call& call) {
    Table table = {{"env", "algo", "steps_per_s", "gflop_per_s", "share_of_peak"}};
    if (!csv.empty()) require_export(csv, "", {join(table[0], ",")});
    const double peak = measure_peak_flops(0.3);
    const std::vector<RunSettings> pairs = every_pair(call.catalogue);
    const std::map<std::string, Speed> speeds = measure_all(pairs, seconds);
    for (const RunSettings& pair : pairs) {
      const Speed& speed = speeds.at(pair.series());
      table.push_back({pair.task->name, pair.method->name, fixed(speed.steps_per_second, 0),
                       fixed(speed.flops / 1e9, 1), fixed(speed.flops / peak, 2)});
    }
    Sweep paper(call.catalogue, {}, {});
    for (const Figure& figure : call.figures) {
      for (const std::string& method : figure.methods) paper.add(figure.task, method, "");
    }
    double core_seconds = 0;
    for (const WantedRun& run : paper.runs()) {
      const Speed& speed = speeds.at(run.settings.series());
      core_seconds +=
          speed.pretraining_seconds + static_cast<double>(run.settings.loop.steps) / speed.steps_per_second;
    }
    std::cout << "FMA peak of one core: " << fixed(peak / 1e9, 0) << " GFLOP/s (" << simd::kName << ")\n\n"
              << text_table(table);
    if (!call.figures.empty()) {
      std::cout << "\nThe full paper: about " << fixed(core_seconds / 3600, 1) << " core-hours, or "
                << duration_text(core_seconds / usable_cores()) << " on " << usable_cores() << " core(s).\n";
    }
    if (!csv.empty()) write_text(csv, csv_text(table));
    return 0;
  };
}

}  // namespace ddma
