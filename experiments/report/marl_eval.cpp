#include <algorithm>
#include <limits>
#include <numeric>

#include "core/errors.h"
#include "experiments/evaluation.h"
#include "experiments/report/report.h"
#include "experiments/report/results.h"

namespace ddma {
namespace {

using Algorithms = std::map<std::string, const Series*>;  // by label
using Environment = std::map<std::string, Algorithms>;    // by task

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

// `stride` is a multiple of the run's steps between evaluations.
std::string run_json(const RunResult& run, std::int64_t stride, std::int64_t last_step) {
  Strings members, returns;
  for (const CurvePoint& point : run.curve) {
    if (point.step % stride != 0 || point.step > last_step) continue;
    members.push_back(member("step_" + to_text(members.size() + 1),
                             "{" + member("step_count", to_text(point.step)) + ", " +
                                 member("return", "[" + to_text(point.value) + "]") + "}"));
  }
  const StoredPolicy policy(run.folder);
  for (const Episode& episode :
       play_episodes(*run.settings.env, greedy_policy(policy.learner()), evaluation_rng(run.settings.seed),
                     10 * run.settings.loop.eval_episodes)) {
    returns.push_back(to_text(episode.total));
  }
  members.push_back(
      member("absolute_metrics", "{" + member("return", "[" + join(returns, ", ") + "]") + "}"));
  return object(members);
}

// Cut to the number of runs and the steps that all its algorithms have.
std::string environment_json(const Environment& environment) {
  std::size_t run_count = std::numeric_limits<std::size_t>::max();
  std::int64_t stride = 1, last_step = std::numeric_limits<std::int64_t>::max();
  for (const auto& [task, algorithms] : environment) {
    for (const auto& [label, series] : algorithms) {
      run_count = std::min(run_count, series->runs.size());
      last_step = std::min(last_step, series->steps);
      if (stride <= last_step) stride = std::lcm(stride, series->settings().loop.eval_every);
    }
  }
  Strings tasks;
  for (const auto& [task, algorithms] : environment) {
    Strings members;
    for (const auto& [label, series] : algorithms) {
      Strings runs;
      for (std::size_t k = 0; k < run_count; ++k) {
        runs.push_back(member("run_" + to_text(k + 1), run_json(series->runs[k], stride, last_step)));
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
std::string marl_eval_json(const std::filesystem::path& folder, const Plan& plan) {
  const Results results = Results::load(folder, plan);
  if (!results.has_runs()) throw UsageError(folder.string() + " holds no finished run to export");
  std::map<std::string, Environment> families;
  for (const Series* series : results.all_series()) {
    const RunSettings& settings = series->settings();
    Environment& family = families[settings.spaces.discrete ? "corridor" : "particles"];
    family[settings.task->name].emplace(series->label, series);
  }
  Strings environments;
  for (const auto& [name, family] : families) {
    Environment shared = family;
    Strings separate;
    for (auto& [task, algorithms] : shared) {
      for (const auto& other : family) {
        std::erase_if(algorithms, [&](const auto& entry) { return !other.second.contains(entry.first); });
      }
      if (algorithms.size() < family.at(task).size()) separate.push_back(task);
    }
    if (!shared.begin()->second.empty()) environments.push_back(member(name, environment_json(shared)));
    for (const std::string& task : separate) {
      environments.push_back(member(name + "-" + task, environment_json({{task, family.at(task)}})));
    }
  }
  return object(environments) + "\n";
}

}  // namespace ddma
