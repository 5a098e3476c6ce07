#include "experiments/report/marl_eval.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace ddma {
namespace {

using Algorithms = std::map<std::string, Series>;       // by label
using Environment = std::map<std::string, Algorithms>;  // by task

std::string member(const std::string& key, const std::string& value) {
  constexpr const char* kHex = "0123456789abcdef";
  std::string json = "\"";
  for (const unsigned char c : key) {
    if (c < ' ' || c == '"' || c == '\\') {
      json += {'\\', 'u', '0', '0', kHex[c / 16], kHex[c % 16]};
    } else {
      json += static_cast<char>(c);
    }
  }
  return json + "\": " + value;
}

std::string object(const Strings& members) { return "{\n" + join(members, ",\n") + "\n}"; }

// `stride` is a multiple of the run's steps between evaluations. Step 0 is left out, as marl-eval takes its
// step axis from the mean gap between entries, counting the first from 0.
std::string run_json(const Record& run, std::int64_t stride, Strings& notes) {
  Strings members;
  for (std::size_t i = 1; i < run.returns.size(); ++i) {
    if (run.step_of(i) % stride != 0) continue;
    members.push_back(member("step_" + to_text(members.size() + 1),
                             "{" + member("step_count", to_text(run.step_of(i))) + ", " +
                                 member("return", "[" + to_text(run.returns[i]) + "]") + "}"));
  }
  if (members.empty()) {
    throw UsageError("the runs share no evaluation after step 0; give them one --eval-every");
  }
  const Table policies = run.rows("policies", {"policy", "step", "return"});
  if (policies.empty() || policies.back()[0] != "best") {
    add_once(notes, policies.empty()
                        ? "runs that were converted from a figure have no absolute metric"
                        : "runs of format 1 kept no best policy; their absolute metric is the final one's");
  }
  if (policies.empty()) return object(members);
  members.push_back(member("absolute_metrics", "{" + member("return", "[" + policies.back()[2] + "]") + "}"));
  return object(members);
}

// Cut to the number of runs and the evaluations that all its algorithms have.
std::string environment_json(const Environment& environment, Strings& notes) {
  std::size_t run_count = std::numeric_limits<std::size_t>::max();
  std::int64_t stride = 1;
  for (const auto& [task, algorithms] : environment) {
    for (const auto& [label, series] : algorithms) {
      const std::int64_t every = std::min<std::int64_t>(series.settings->loop.eval_every, series.steps);
      run_count = std::min(run_count, series.runs.size());
      if (stride <= series.steps) stride = std::lcm(stride, every);
    }
  }
  Strings tasks;
  for (const auto& [task, algorithms] : environment) {
    Strings members;
    for (const auto& [label, series] : algorithms) {
      if (series.runs.size() > run_count) {
        add_once(notes, "an environment has only the seeds that all its curves have");
      }
      Strings runs;
      for (std::size_t k = 0; k < run_count; ++k) {
        runs.push_back(member("run_" + to_text(k + 1), run_json(*series.runs[k], stride, notes)));
      }
      members.push_back(member(label, object(runs)));
    }
    tasks.push_back(member(task, object(members)));
  }
  return object(tasks);
}

}  // namespace

// marl-eval expects the same algorithms on every task of an environment. So a task with more algorithms than
// the others, such as the ablations in navigation, is also an environment of its own that holds them all.
// So are the runs at each shorter budget.
std::string marl_eval_json(const std::vector<Variant>& variants, Strings& notes) {
  std::map<std::pair<std::string, std::int64_t>, Environment, std::greater<>> families;  // at each budget
  for (const Variant& variant : variants) {
    Series series = variant.at(choose_budget({&variant}));
    series.runs = series.with("returns");
    if (!series.diverged.empty()) {
      notes.push_back(series.divergence() + " on " + series.world() + ", and is left out");
    }
    if (!series.diverged.empty() || series.runs.empty() || series.steps == 0) continue;
    families[{series.settings->task->families()[0], series.steps}][series.world()].emplace(
        series.label_in_world(), series);
  }
  if (families.empty()) throw UsageError("there is no trained run to export");
  Strings environments;
  std::set<std::string> named;
  for (const auto& [key, family] : families) {
    const std::string name =
        key.first + (named.insert(key.first).second ? "" : "-" + to_text(key.second) + "-steps");
    Environment shared = family;
    Strings separate;
    for (auto& [task, algorithms] : shared) {
      for (const auto& other : family) {
        std::erase_if(algorithms, [&](const auto& entry) { return !other.second.contains(entry.first); });
      }
      if (algorithms.size() < family.at(task).size()) separate.push_back(task);
    }
    if (!shared.begin()->second.empty()) {
      environments.push_back(member(name, environment_json(shared, notes)));
    }
    for (const std::string& task : separate) {
      environments.push_back(member(name + "-" + task, environment_json({{task, family.at(task)}}, notes)));
    }
  }
  return object(environments) + "\n";
}

}  // namespace ddma
