#include "experiments/verify.h"

#include <algorithm>
#include <map>

#include "core/csv.h"
#include "core/errors.h"
#include "core/parallel.h"
#include "experiments/figures.h"
#include "experiments/footprint.h"
#include "experiments/plan.h"
#include "experiments/pretrained.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

using Curve = std::map<std::string, std::string>;  // from step to return, both as written

struct Published {
  const PlanRow* row;
  std::vector<std::pair<std::string, Curve>> curves;  // by file, as a run may be in several figures
};

std::vector<Published> load_published(const fs::path& folder, const Plan& plan) {
  std::map<std::string, std::map<std::string, Curve>> files;  // then by "label seed=N"
  std::map<std::string, Published> runs;
  for (const PlanRow& row : plan.rows) {
    const Figure* const figure = find_named(figures(), row.figure);
    if (figure != nullptr && figure->kind != Figure::Kind::kCurves) continue;
    const std::string file = row.figure + ".csv";
    if (!files.contains(file)) {
      for (const Strings& cells : read_csv(folder / file, {"algo", "seed", "step", "return"})) {
        if (files[file][cells[0] + " seed=" + cells[1]].emplace(cells[2], cells[3]).second) continue;
        throw DamagedFile(file + " holds step " + cells[2] + " of " + cells[0] + ", seed " + cells[1] +
                          " twice");
      }
    }
    runs[row.run].row = &row;
    runs[row.run].curves.emplace_back(file, files[file][row.label + " " + row.varied.back().text()]);
  }
  std::vector<Published> list;
  for (auto& [name, run] : runs) list.push_back(std::move(run));
  return list;
}

std::int64_t affordable_steps(const RunSettings& settings) {
  constexpr double kFlops = 1.5e11;
  const double share = kFlops / std::max(estimate_footprint(settings).flops, kFlops);
  const auto steps = static_cast<std::int64_t>(share * static_cast<double>(settings.loop.steps));
  const auto& ddma = settings.learner.ddma;
  const int past_first_fit = ddma && ddma->focus ? ddma->focus->every : 0;
  return std::max<std::int64_t>(steps, past_first_fit + settings.loop.eval_every);
}

Verification check(const Published& published, RunSettings settings, std::optional<std::int64_t> steps) {
  settings.loop.steps = std::min(settings.loop.steps, steps ? *steps : affordable_steps(settings));
  settings.loop.steps -= settings.loop.steps % settings.loop.eval_every;
  Run run(settings, load_pretrained(settings));
  try {
    run.finish();
  } catch (const Diverged& divergence) {
    return {published.row->run, false, divergence.what()};
  }
  const Strings lines = split_lines(run.training().curve());
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const Strings cells = split(lines[i], ',');
    for (const auto& [file, curve] : published.curves) {
      const std::string stored = curve.contains(cells[0]) ? curve.at(cells[0]) : "nothing";
      if (stored == cells[1]) continue;
      return {published.row->run, false,
              "step " + cells[0] + ": " + file + " has " + stored + ", retraining gives " + cells[1]};
    }
  }
  return {published.row->run, true, "to step " + to_text(settings.loop.steps)};
}

}  // namespace

std::vector<Verification> verify(const fs::path& folder, std::optional<std::int64_t> steps, int threads) {
  const Plan plan = Plan::load(folder);
  const std::vector<Published> runs = load_published(folder, plan);
  if (runs.empty()) throw UsageError(folder.string() + " holds no learning curves to verify");
  require_current_arithmetic(plan.job(*runs[0].row, folder).settings, folder.string() + " holds results of",
                             "use the ddma that wrote them");
  std::vector<Verification> results(runs.size());
  for_each_parallel(runs.size(), threads, [&](std::size_t i) {
    results[i] = check(runs[i], plan.job(*runs[i].row, folder).settings, steps);
  });
  return results;
}

}  // namespace ddma
