#include "experiments/report/results.h"

#include <algorithm>
#include <limits>

#include "core/errors.h"
#include "envs/corridor.h"
#include "experiments/evaluation.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

// Equal for runs in the same world, whatever their method.
std::string task_settings(const RunSettings& settings) {
  Options options = Options::from_lines(settings.text(), kSettingsFile);
  settings.task->make(options);
  std::string text = settings.task->name;
  for (const Setting& setting : options.declared()) text += Options::line(setting.name, setting.value);
  return text;
}

Yardsticks measure_yardsticks(const Env& task) {
  // A step costs about the square of the team. This much work is 2,000 episodes of the paper's tasks.
  constexpr int kWork = 2000 * 3 * 3 * 100;
  const Spaces spaces = task.spaces();
  const int episodes = std::clamp(kWork / spaces.agents / spaces.agents / spaces.episode_length, 10, 2000);
  const auto score = [&](const char* name) {
    return mean_return(play_episodes(task, yardstick_policy(name, 1), evaluation_rng(1), episodes));
  };
  return {score("random"), score("still"), score("scripted")};
}

// Throws if the run is missing, damaged or foreign.
RunResult load_run(const Job& job) {
  if (!fs::exists(job.folder)) throw UsageError("it is missing");
  if (!fs::exists(job.folder / kPolicyFile)) throw UsageError(std::string("it has no ") + kPolicyFile);
  const StoredPolicy policy(job.folder);
  const RunSettings& stored = policy.settings();
  if (const std::string difference = job.settings.difference_from(stored); !difference.empty()) {
    const bool names_path = difference.starts_with("pretrained ");
    throw UsageError("it is not the planned run: " + (names_path ? "pretrained differs" : difference));
  }
  if (!policy.is_current()) throw DamagedFile("its policy and its settings differ in steps");
  RunResult run = {RunTables::load(job.folder, stored), stored, job.folder};
  const std::int64_t budget = std::min(job.settings.loop.steps, stored.loop.steps);
  std::erase_if(run.curve, [&](const CurvePoint& point) { return point.step > budget; });
  return run;
}

// Messages must read the same wherever the experiment's folder is.
std::string without_folder(std::string message, const fs::path& run_folder) {
  const std::string prefix = (run_folder / "").string();
  for (std::size_t at = 0; (at = message.find(prefix)) != std::string::npos;) {
    message.erase(at, prefix.size());
  }
  return message.starts_with(run_folder.string()) ? "it" + message.substr(run_folder.string().size())
                                                  : message;
}

// The tuned protocol's values differ between releases, so there a curve's first run says what they were.
Options defaults_when_trained(const Job& first) {
  if (first.settings.protocol != "tuned") return {};
  try {
    return Options::from_lines(load_settings(first.folder).text(), kSettingsFile);
  } catch (const std::runtime_error&) {
    return {};  // `load_run` names it
  }
}

Series load_series(const fs::path& folder, const Plan& plan, const std::string& figure,
                   const std::string& label, Results& results) {
  std::multimap<std::uint64_t, Job> by_seed;
  Options defaults;
  for (const PlanRow& row : plan.rows) {
    if (row.figure != figure || row.label != label) continue;
    if (defaults.given().empty()) defaults = defaults_when_trained(plan.job(row, folder));
    const Job job = plan.job(row, folder, defaults);
    by_seed.emplace(job.settings.seed, job);
  }
  Series series = {label, {}, std::numeric_limits<std::int64_t>::max(), false, {}};
  for (const auto& [seed, job] : by_seed) {
    const std::string name = job.folder.filename().string();
    try {
      RunResult run = load_run(job);
      for (const std::string& line : run.failed_pretrainings) {
        add_once(results.failed_pretrainings, name + ": " + line);
      }
      const std::int64_t steps = run.settings.loop.steps, planned = job.settings.loop.steps;
      if (steps < planned) {
        series.unfinished = true;
        add_once(results.problems,
                 name + " has only " + with_commas(steps) + " of " + with_commas(planned) + " steps");
      }
      series.steps = std::min({series.steps, steps, planned});
      series.runs.push_back(std::move(run));
    } catch (const std::runtime_error& error) {
      add_once(results.problems, name + " is left out: " + without_folder(error.what(), job.folder));
    }
  }
  return series;
}

// Curves are compared over the same steps.
void cut_to_common_length(std::vector<Series>& all) {
  for (Series& series : all) {
    for (const Series& other : all) series.steps = std::min(series.steps, other.steps);
  }
}

FigureResults load_figure(const fs::path& folder, const Plan& plan, const std::string& name,
                          Results& results) {
  FigureResults figure = {name, "Sweep on " + name.substr(name.find('-') + 1), Figure::Kind::kCurves, {}};
  if (const Figure* const known = find_named(figures(), name)) {
    figure = {name, "Fig. " + name.substr(3) + ": " + known->title, known->kind, {}};
  }
  Strings labels;
  for (const PlanRow& row : plan.rows) {
    if (row.figure == name) add_once(labels, row.label);
  }
  for (const std::string& label : labels) {
    Series series = load_series(folder, plan, name, label, results);
    if (!series.runs.empty()) figure.series.push_back(std::move(series));
  }
  cut_to_common_length(figure.series);
  return figure;
}

}  // namespace

std::string Series::title() const {
  const Method& method = *settings().method;
  return label.starts_with(method.name) ? method.title + label.substr(std::string(method.name).size())
                                        : label;
}

std::vector<Sample> Series::returns() const {
  std::vector<Sample> all;
  for (const RunResult& run : runs) {
    Sample& values = all.emplace_back();
    for (const CurvePoint& point : run.curve) {
      if (point.step <= steps) values.push_back(point.value);
    }
  }
  return all;
}

const Grid& Series::grid() const {
  const Corridor* const corridor = as_corridor(*settings().env);
  if (corridor == nullptr) {
    throw UsageError("the plan puts " + settings().title() + " in a figure of the corridor");
  }
  return corridor->grid();
}

Results Results::load(const fs::path& folder, const Plan& plan) {
  Strings planned, names = names_of(ddma::figures());
  for (const PlanRow& row : plan.rows) add_once(planned, row.figure);
  for (const std::string& name : planned) add_once(names, name);
  Results results;
  std::map<std::string, Yardsticks> measured;
  for (const std::string& name : names) {
    if (!contains(planned, name)) continue;
    FigureResults figure = load_figure(folder, plan, name, results);
    for (Series& series : figure.series) {
      const auto [entry, is_new] = measured.try_emplace(task_settings(series.settings()));
      if (is_new) entry->second = measure_yardsticks(*series.settings().env);
      series.yardsticks = entry->second;
    }
    results.figures.push_back(std::move(figure));
  }
  return results;
}

std::vector<const Series*> Results::all_series() const {
  std::vector<const Series*> all;
  for (const FigureResults& figure : figures) {
    for (const Series& series : figure.series) all.push_back(&series);
  }
  return all;
}

}  // namespace ddma
