#include "experiments/report/results.h"

#include <algorithm>

#include "experiments/batch/sweep.h"

namespace ddma {
namespace {

Yardsticks measure_yardsticks(const Env& task) {
  // A step costs about the square of the team. This much work is 2,000 episodes of the paper's tasks.
  constexpr int kWork = 2000 * 3 * 3 * 100;
  const Spaces spaces = task.spaces();
  const int episodes = std::clamp(kWork / spaces.agents / spaces.agents / spaces.episode_length, 10, 2000);
  Sample scores;
  for (const std::string& name : yardstick_names(task)) {
    scores.push_back(
        mean_return(play_episodes(task, yardstick_policy(name, 1), evaluation_rng(1), episodes)));
  }
  return {scores[0], scores[1], scores.size() > 2 ? std::optional(scores[2]) : std::nullopt};
}

double mean_between(const Curve& curve, double after, double until) {
  Sample within;
  for (std::size_t i = 0; i < curve.steps.size(); ++i) {
    if (curve.steps[i] > after && curve.steps[i] <= until) within.push_back(curve.returns[i]);
  }
  return within.empty() ? curve.returns.back() : average(within);
}

// A setting is in the labels of a task if its variants differ in it, and not merely by their defaults.
void label_variants(std::vector<Variant>& variants) {
  std::map<std::pair<const Task*, std::string>, std::pair<std::set<std::string>, bool>> seen;
  for (const Variant& variant : variants) {
    const RunSettings& s = *variant.blank.settings;
    for (const Setting& setting : s.declared) {
      if (!s.identifies(setting.name) || contains({"algo", "seed"}, setting.name)) continue;
      if (setting.name == "pretrained") seen[{s.task, "pretrained-checksum"}].first.insert("none");
      auto& [values, changed] = seen[{s.task, setting.name}];
      values.insert(setting.value);
      changed |= setting.changed();
    }
  }
  for (Variant& variant : variants) {
    const RunSettings& s = *variant.blank.settings;
    for (auto at = seen.lower_bound({s.task, ""}); at != seen.end() && at->first.first == s.task; ++at) {
      const std::string& name = at->first.second;
      const bool tells = at->second.first.size() > 1 && at->second.second;
      if (!tells || s.find(name) == nullptr || !s.identifies(name)) continue;
      variant.blank.varied.push_back(name);
    }
  }
}

// Numbers go by size.
auto order_of(const Variant& variant) {
  std::vector<std::pair<double, std::string>> parts;
  for (const std::string& name : variant.blank.varied) {
    const double size = parse_real(variant.blank.settings->find(name)->value).value_or(0);
    parts.emplace_back(size, variant.blank.spelled({name}));
  }
  return std::tuple(variant.blank.settings->task, variant.blank.settings->method, parts);
}

}  // namespace

double Curve::start() const { return mean_between(*this, -1, steps.back() / 100); }
double Curve::end() const { return mean_between(*this, steps.back() * 9 / 10, steps.back()); }

double Curve::area() const {
  double twice = 0;
  for (std::size_t i = 1; i < steps.size(); ++i) {
    twice += (returns[i - 1] + returns[i]) * (steps[i] - steps[i - 1]);
  }
  return steps.size() > 1 ? twice / 2 / steps.back() : returns[0];
}

Strings Series::varied_part(bool of_world) const {
  Strings names = varied;
  std::erase_if(names, [&](const std::string& name) { return contains(settings->world, name) != of_world; });
  return names;
}

std::string Series::spelled(const Strings& names) const {
  std::string text;
  for (const std::string& name : names) text += " " + name + "=" + short_value(settings->find(name)->value);
  return text;
}

std::int64_t Series::full_budget() const {
  return std::llround(*parse_real(settings->find("steps")->default_value));
}

std::string Series::divergence() const {
  if (diverged.empty()) return "";
  return title() + " diverged in " + to_text(diverged.size()) + " of " +
         to_text(diverged.size() + runs.size()) + " seeds";
}

std::vector<Curve> Series::curves() const {
  std::vector<Curve> all;
  for (const Record* run : runs) {
    Curve curve;
    for (std::size_t i = 0; i < run->returns.size() && run->step_of(i) <= steps; ++i) {
      curve.steps.push_back(static_cast<double>(run->step_of(i)));
      curve.returns.push_back(run->returns[i]);
    }
    if (!curve.steps.empty()) all.push_back(std::move(curve));
  }
  return all;
}

Sample Series::per_seed(double (Curve::*summary)() const) const {
  Sample values;
  for (const Curve& curve : curves()) values.push_back((curve.*summary)());
  return values;
}

std::vector<const Record*> Series::with(const std::string& table) const {
  std::vector<const Record*> found = runs;
  std::erase_if(found,
                [&](const Record* run) { return run->settings.loop.steps != steps || !run->has(table); });
  return found;
}

// The table has the true length of a borrowed pre-training, which format 1's settings lack.
std::int64_t Series::pretraining_steps() const {
  if (!settings->recipe.pretraining) return 0;
  const Table twins = runs.empty() ? Table() : runs[0]->rows("pretraining", {"twin", "steps"});
  const std::int64_t each = settings->recipe.pretraining->steps;
  return settings->spaces.twins * (twins.empty() ? each : std::llround(csv_number(twins[0][1], "a record")));
}

std::vector<std::int64_t> Variant::budgets() const {
  std::map<std::int64_t, int, std::greater<>> seeds;
  for (const auto& [seed, by_budget] : runs) {
    for (const auto& [steps, record] : by_budget) {
      seeds[steps] += record->has("returns") && !record->has("divergence") ? 1 : 0;
    }
  }
  std::vector<std::int64_t> shown;
  for (const auto& [steps, count] : seeds) {
    if (shown.empty() || count > seeds[shown.back()]) shown.push_back(steps);
  }
  return shown;
}

Series Variant::at(std::int64_t steps) const {
  Series series = blank;
  series.steps = steps;
  for (const auto& [seed, by_budget] : runs) {
    const auto next = by_budget.lower_bound(steps);
    const Record* const run = next != by_budget.end() ? next->second : by_budget.rbegin()->second;
    if (run->diverged_by(steps)) {
      series.diverged.push_back(run);
    } else if (next != by_budget.end() &&
               (next->first == steps || steps % run->settings.loop.eval_every == 0)) {
      series.runs.push_back(run);
    }
  }
  return series;
}

std::int64_t choose_budget(const std::vector<const Variant*>& variants) {
  std::map<std::int64_t, std::size_t, std::greater<>> reaching;  // how many variants, for each budget
  std::set<std::int64_t> last;  // the budgets at which some run last finished, or else diverged
  for (const Variant* variant : variants) {
    for (const auto& [seed, by_budget] : variant->runs) {
      const auto finished = [](const auto& run) { return !run.second->has("divergence"); };
      const auto found = std::find_if(by_budget.rbegin(), by_budget.rend(), finished);
      last.insert((found != by_budget.rend() ? found : by_budget.rbegin())->first);
    }
  }
  for (const std::int64_t steps : last) {
    for (const Variant* variant : variants) reaching[steps] += variant->budgets()[0] >= steps ? 1 : 0;
  }
  const std::int64_t full = variants[0]->blank.full_budget();
  const auto gives_way = [&](std::int64_t steps) {
    if (steps >= full && last.contains(full)) return steps > full;
    for (const Variant* variant : variants) {
      for (const std::int64_t shorter : variant->budgets()) {
        const auto lengthened = [&](const auto& run) {
          return run.second.contains(shorter) && run.second.rbegin()->first >= steps;
        };
        const bool left_behind =
            shorter < steps && last.contains(shorter) && (steps < full) == (shorter < full);
        if (left_behind && std::any_of(variant->runs.begin(), variant->runs.end(), lengthened)) return true;
      }
    }
    return false;
  };
  for (const auto& [steps, count] : reaching) {
    if (count >= std::min<std::size_t>(2, variants.size()) && !gives_way(steps)) return steps;
  }
  return *last.begin();
}

std::vector<Variant> arrange(const ResultsFolder& folder) {
  std::map<std::string, Variant> by_settings;
  for (const auto& [key, entry] : folder.entries()) {
    const RunSettings& s = entry.record.settings;
    Variant& variant = by_settings.try_emplace(s.series(), Variant{{&s, {}, 0}, {}}).first->second;
    variant.runs[s.seed][s.loop.steps] = &entry.record;
    variant.in_paper |= entry.shelves.contains(kPaperShelf);
    variant.in_sweep |= entry.shelves.contains(kSweepShelf);
  }
  std::vector<Variant> variants;
  std::map<std::string, Yardsticks> by_world;
  for (auto& [text, variant] : by_settings) {
    const auto [known, is_new] = by_world.try_emplace(variant.blank.settings->world_text());
    if (is_new) known->second = measure_yardsticks(*variant.blank.settings->env);
    variant.blank.yardsticks = known->second;
    variants.push_back(std::move(variant));
  }
  label_variants(variants);
  std::stable_sort(variants.begin(), variants.end(),
                   [](const auto& a, const auto& b) { return order_of(a) < order_of(b); });
  return variants;
}

std::vector<const Variant*> labelled(const std::string& label, const std::vector<const Variant*>& among) {
  const Strings words = split(label, ' ');
  std::vector<const Variant*> fitting, exact;
  for (const Variant* variant : among) {
    const RunSettings& s = *variant->blank.settings;
    const auto holds = [&](const std::string& word) {
      const Setting* const setting = s.find(word.substr(0, word.find('=')));
      return setting != nullptr && word == setting->name + "=" + short_value(setting->value);
    };
    if (normal_name(words[0]) != s.method->name || !std::all_of(words.begin() + 1, words.end(), holds)) {
      continue;
    }
    fitting.push_back(variant);
    if (s.method->name + label.substr(words[0].size()) == variant->blank.label_in_world()) {
      exact.push_back(variant);
    }
  }
  return exact.empty() ? fitting : exact;
}

std::string list_labels(const std::vector<const Variant*>& variants) {
  Strings labels;
  for (const Variant* variant : variants) {
    const std::string label = variant->blank.label_in_world();
    add_once(labels, label.find(' ') == std::string::npos ? label : shell_quote(label));
  }
  return join(labels, ", ");
}

std::string describe_changes(const std::vector<Series>& all) {
  std::map<std::string, Strings> values;
  for (const Series& series : all) {
    for (const std::string& line : series.settings->changes()) {
      add_once(values[line.substr(0, line.find(" = "))], line.substr(line.find(" = ") + 3));
    }
  }
  Strings parts;
  for (const auto& [name, list] : values) parts.push_back(name + " = " + join(list, ", "));
  return join(parts, "; ");
}

}  // namespace ddma
