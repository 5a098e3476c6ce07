#include "experiments/requests.h"

#include <algorithm>
#include <set>

#include "core/errors.h"
#include "experiments/figures.h"

namespace ddma {
namespace {

constexpr std::size_t kMaxRuns = 20'000;

// Adds a row for each seed. `varied` names the task and method, then any swept settings.
void add_seeds(Plan& plan, const std::string& figure, const std::vector<Assignment>& varied,
               const Extent& extent) {
  if (extent.first_seed > kMaxSeed - (extent.seeds - 1)) {
    throw UsageError("--first-seed leaves no room for " + to_text(extent.seeds) + " seeds; lower it");
  }
  Options trial = plan.common;
  for (const Assignment& given : varied) trial.set(given.name, given.value);
  const RunSettings settings = RunSettings::read(trial);
  const bool shortened = extent.quick && !trial.given().contains("steps");
  const std::int64_t steps = !shortened ? settings.loop.steps : settings.spaces.discrete ? 50'000 : 20'000;

  // A swept setting that this method lacks does not tell its runs apart.
  std::vector<Assignment> kept;
  Strings label = {settings.method->name};
  for (const Assignment& given : varied) {
    const Setting* const setting = find_named(settings.declared, given.name);
    if (setting == nullptr) continue;
    kept.push_back({given.name, setting->value});
    if (given.name != "env" && given.name != "algo") label.push_back(kept.back().text());
  }
  const std::string stem = settings.task->name + ("-" + join(label, "-")) + "-seed";
  const std::string first_run = stem + to_text(extent.first_seed);
  const auto same = [&](const PlanRow& row) { return row.run == first_run && row.figure == figure; };
  if (std::any_of(plan.rows.begin(), plan.rows.end(), same)) return;
  if (plan.rows.size() + extent.seeds > kMaxRuns) {
    throw UsageError("that is over the limit of " + to_text(kMaxRuns) +
                     " runs; ask for fewer values or seeds");
  }
  for (int k = 0; k < extent.seeds; ++k) {
    const std::string seed = to_text(extent.first_seed + k);
    plan.rows.push_back({figure, join(label, " "), stem + seed, steps, kept});
    plan.rows.back().varied.push_back({"seed", seed});
  }
}

// Refuses a setting that no run has, and moves the budget from the common settings to the rows.
Plan checked(Plan plan, const Options& asked) {
  std::set<std::string> known;
  for (const Job& job : plan.jobs("")) {
    for (const Setting& setting : job.settings.declared) known.insert(setting.name);
  }
  for (const auto& [name, given] : asked.given()) {
    if (known.contains(name)) continue;
    asked.refuse(name, "is not a setting of any of these runs. Valid: " +
                           join({known.begin(), known.end()}, ", ") + ", and the flags under --help");
  }
  plan.common.remove("steps");
  if (!plan.common.given().contains("arithmetic")) {
    plan.common.set("arithmetic", to_text(current_arithmetic()));
  }
  return plan;
}

// The plan chooses these itself. A settings file may hold them all the same, as every run's does.
void drop_chosen(Options& settings, const Strings& names, const std::string& remedy) {
  for (const std::string& name : names) {
    const auto given = settings.remove(name);
    if (given && given->place.empty()) throw UsageError("--" + name + " does not apply here; " + remedy);
  }
}

// The values of a swept flag.
Strings axis_values(const Options& settings, const std::string& name) {
  const std::string& list = settings.given().at(name).text;
  if (contains({"steps", "grid", "arithmetic"}, name)) {
    settings.refuse(name, "takes one value, with no comma");
  }
  Strings values;
  for (const std::string& item : split(list, ',')) {
    const std::string value = trim(item);
    const bool digit_group = value.size() > 1 && value[0] == '0' && value[1] != '.';
    if (value.empty() || digit_group || value.find('=') != std::string::npos) {
      settings.refuse(name, "cannot be '" + list + "'; put commas between values, and none inside a number");
    }
    values.push_back(value);
  }
  return values;
}

}  // namespace

Plan plan_reproduction(const Strings& figure_names, Options settings, const Extent& extent) {
  Strings wanted;
  for (const std::string& name : figure_names) {
    if (find_named(figures(), wanted.emplace_back(normal_name(name))) != nullptr) continue;
    throw UsageError("there is no figure '" + name + "'. Valid: " + join(names_of(figures()), ", "));
  }
  drop_chosen(settings, {"env", "algo", "seed"},
              "name figures and --seeds, or use `ddma train` or `ddma sweep`");
  Plan plan = {settings, {}};
  for (const Figure& figure : figures()) {
    if (!wanted.empty() && !contains(wanted, figure.name)) continue;
    for (const std::string& method : split(figure.methods, ' ')) {
      add_seeds(plan, figure.name, {{"env", figure.task}, {"algo", method}}, extent);
    }
  }
  return checked(plan, settings);
}

Plan plan_sweep(Options settings, const Extent& extent) {
  drop_chosen(settings, {"seed"}, "use --seeds and --first-seed");
  Strings axes = {"env", "algo"};
  for (const auto& [name, given] : settings.given()) {
    const bool is_list = given.place.empty() && given.text.find(',') != std::string::npos;
    if (is_list && name != "pretrained" && !contains(axes, name)) axes.push_back(name);
  }
  Plan plan = {settings, {}};
  std::vector<std::vector<Assignment>> grid(1);
  for (const std::string& axis : axes) {
    if (!settings.given().contains(axis)) throw UsageError("--" + axis + " is required; see `ddma list`");
    plan.common.remove(axis);
    decltype(grid) extended;
    for (const auto& point : grid) {
      for (const std::string& value : axis_values(settings, axis)) {
        extended.emplace_back(point).push_back({axis, value});
      }
    }
    if (extended.size() > kMaxRuns) {
      settings.refuse(axis, "makes over " + to_text(kMaxRuns) + " runs; ask for fewer");
    }
    grid = extended;
  }
  for (const auto& point : grid) add_seeds(plan, "sweep-" + normal_name(point[0].value), point, extent);
  return checked(plan, settings);
}

}  // namespace ddma
