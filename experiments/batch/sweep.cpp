#include "experiments/batch/sweep.h"

#include <algorithm>
#include <set>

namespace ddma {
namespace {

constexpr std::size_t kMaxRuns = 20'000;

Strings axis_values(const Options& settings, const std::string& name) {
  const std::string& list = settings.given().at(name).text;
  if (contains({"steps", "arithmetic"}, name)) settings.refuse(name, "takes one value, with no comma");
  Strings values;
  for (const std::string& item : split(list, ',')) {
    const std::string value = trim(item);
    const bool digit_group = value.size() > 1 && value[0] == '0' && value[1] != '.' && parse_real(value);
    if (value.empty() || digit_group || value.find('=') != std::string::npos) {
      settings.refuse(name, "cannot be '" + list + "'; put commas between values, and none inside a number");
    }
    values.push_back(value);
  }
  return values;
}

}  // namespace

std::string short_value(const std::string& value) {
  const bool plain = value.size() <= 20 && value.find_first_of("/\\:*?\"<>| ") == std::string::npos;
  return plain ? value : "x" + checksum_text(value).substr(0, 6);
}

Sweep::Sweep(const Catalogue& catalogue, Options common, const Extent& extent)
    : catalogue_(catalogue), common_(std::move(common)), extent_(extent) {}

void Sweep::add(const std::string& task, const std::string& method, const std::string& needs) {
  add_seeds({{"env", task}, {"algo", method}}, needs);
}

void Sweep::add_seeds(const Point& point, const std::string& needs) {
  Options options = common_;
  for (const auto& [name, value] : point) options.set(name, value);
  Options trial = options;
  const RunSettings first = RunSettings::read(trial, catalogue_);
  if (extent_.quick && !options.given().contains("steps")) {
    options.set("steps", to_text(first.task->quick_steps));
  }
  const int seeds = extent_.seeds > 0 ? extent_.seeds : first.task->fewest_seeds();
  if (extent_.first_seed > kMaxSeed - (seeds - 1)) {
    throw UsageError("--first-seed leaves no room for " + to_text(seeds) + " seeds; lower it");
  }

  // A swept setting that this method lacks does not tell its runs apart.
  std::string swept;
  for (const auto& [name, value] : std::span(point).subspan(2)) {
    if (first.find(name) != nullptr) swept += "-" + name + "=" + short_value(first.find(name)->value);
  }
  const std::string stem =
      first.task->name + ("-" + first.method->name) + (swept.size() < 150 ? swept : "-" + short_value(swept));
  for (int k = 0; k < seeds; ++k) {
    Options seeded = options;
    seeded.set("seed", to_text(extent_.first_seed + k));
    const RunSettings settings = RunSettings::read(seeded, catalogue_);
    const auto [place, is_new] = places_.emplace(settings.identity(), runs_.size());
    if (is_new) runs_.push_back({settings, stem + "-seed" + to_text(settings.seed), {}});
    add_once(runs_[place->second].needs, needs);
  }
}

Strings Sweep::add_combinations() {
  Strings axes = {"env", "algo"}, misfits;
  for (const auto& [name, given] : common_.given()) {
    const bool is_list = given.place.empty() && given.text.find(',') != std::string::npos;
    if (is_list && name != "pretrained" && !contains(axes, name)) axes.push_back(name);
  }
  std::vector<Point> grid(1);
  for (const std::string& axis : axes) {
    if (!common_.given().contains(axis)) throw UsageError("--" + axis + " is required; see `ddma list`");
    const Strings values = axis_values(common_, axis);
    if (grid.size() * values.size() * std::max(extent_.seeds, 1) > kMaxRuns) {
      common_.refuse(axis,
                     "goes over the limit of " + to_text(kMaxRuns) + " runs; ask for fewer values or seeds");
    }
    std::vector<Point> extended;
    for (const Point& point : grid) {
      for (const std::string& value : values) extended.emplace_back(point).emplace_back(axis, value);
    }
    grid = extended;
  }
  for (const Point& point : grid) {
    try {
      add_seeds(point, "returns");
    } catch (const Misfit& misfit) {
      add_once(misfits, misfit.what());
    }
  }
  if (runs_.empty()) throw UsageError(join(misfits, "; ") + "; `ddma list` shows the pairs that fit");
  return misfits;
}

std::vector<WantedRun> Sweep::runs() const {
  std::set<std::string> known;
  for (const WantedRun& run : runs_) {
    for (const Setting& setting : run.settings.declared) known.insert(setting.name);
  }
  for (const auto& [name, given] : common_.given()) {
    if (known.contains(name)) continue;
    common_.refuse(name, "is not a setting of any of these runs. Valid: " +
                             join({known.begin(), known.end()}, ", ") + ", and the flags under --help");
  }
  return runs_;
}

}  // namespace ddma
