#include "experiments/evaluation.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/csv.h"
#include "core/stopping.h"

namespace ddma {
namespace {

constexpr int kSideBySide = 64;  // episodes whose actions are computed as one batch

// Sees an environment after its reset and after each step.
using Watcher = std::function<void(const Env&)>;

Observations observe_all(Tape& tape, std::span<const Env* const> envs) {
  const Spaces spaces = envs[0]->spaces();
  const std::size_t width = static_cast<std::size_t>(spaces.agents) * spaces.observation();
  float* const joint = tape.arena().allocate<float>(envs.size() * width);
  for (std::size_t e = 0; e < envs.size(); ++e) envs[e]->observe({joint + e * width, width});
  return Observations::from(tape, spaces, joint, static_cast<int>(envs.size()));
}

// Plays episodes first, first + 1, ... in lockstep, until each has reached its goal or the time limit.
void play_side_by_side(const Env& task, const Policy& policy, const Rng& rng, int first,
                       std::span<Episode> episodes, const Watcher& watch) {
  const Spaces spaces = task.spaces();
  const std::size_t width = static_cast<std::size_t>(spaces.agents) * spaces.actions;
  std::vector<std::unique_ptr<Env>> envs;
  std::vector<Rng> rngs;
  std::vector<int> playing;
  for (int e = 0; e < static_cast<int>(episodes.size()); ++e) {
    envs.emplace_back(task.clone())->reset(rngs.emplace_back(rng.fork(first + e)));
    playing.push_back(e);
    if (watch) watch(*envs[e]);
  }
  std::vector<float> actions(envs.size() * width), rewards(spaces.agents);
  std::vector<const Env*> views;
  for (int t = 0; t < spaces.episode_length && !playing.empty(); ++t) {
    stop_if_asked();
    views.clear();
    for (const int e : playing) views.push_back(envs[e].get());
    policy(views, actions);
    for (std::size_t k = 0; k < playing.size(); ++k) {
      const int e = playing[k];
      if (envs[e]->step({&actions[k * width], width}, rewards, rngs[e])) playing[k] = -1;
      episodes[e].total += std::accumulate(rewards.begin(), rewards.end(), 0.0) / spaces.agents;
      if (watch) watch(*envs[e]);
    }
    std::erase(playing, -1);
  }
  for (std::size_t e = 0; e < envs.size(); ++e) episodes[e].measures = envs[e]->measures();
}

}  // namespace

Policy greedy_policy(const Learner& learner) {
  return [&learner, tape = std::make_shared<Tape>()](std::span<const Env* const> envs,
                                                     std::span<float> actions) {
    const Tape::Scope scope(*tape);
    const Observations o = observe_all(*tape, envs);
    for (int i = 0, agents = o.own.size(); i < agents; ++i) {
      const Var best = learner.best_actions(i, o[i]);
      for (int e = 0; e < best.rows(); ++e) {
        std::copy_n(best.row(e).begin(), best.cols(),
                    actions.begin() + std::ptrdiff_t{e * agents + i} * best.cols());
      }
    }
  };
}

Strings yardstick_names(const Env& task) {
  const std::unique_ptr<Env> env = task.clone();
  std::vector<float> actions(static_cast<std::size_t>(task.spaces().agents) * task.spaces().actions);
  Rng rng(0);
  env->reset(rng);
  try {
    env->scripted(actions);
  } catch (const Misfit&) {
    return {"random", "still"};
  }
  return {"random", "still", "scripted"};
}

// To stand still is to take action 0, or all zeros.
Policy yardstick_policy(const std::string& name, std::uint64_t seed) {
  return [name, rng = Rng(seed).fork(Stream::kActing)](std::span<const Env* const> envs,
                                                       std::span<float> actions) mutable {
    const Spaces spaces = envs[0]->spaces();
    const std::size_t width = static_cast<std::size_t>(spaces.agents) * spaces.actions;
    std::fill(actions.begin(), actions.end(), 0.0F);
    if (name == "scripted") {
      for (std::size_t e = 0; e < envs.size(); ++e) envs[e]->scripted(actions.subspan(e * width, width));
      return;
    }
    const bool random = name == "random";
    for (std::size_t i = 0; i < envs.size() * width; i += spaces.actions) {
      if (spaces.discrete) actions[i] = 1;
      if (random) random_action(spaces.discrete, rng, actions.subspan(i, spaces.actions));
    }
  };
}

std::vector<Episode> play_episodes(const Env& task, const Policy& policy, const Rng& rng, int count) {
  std::vector<Episode> episodes(count);
  for (int first = 0; first < count; first += kSideBySide) {
    const auto group = std::span(episodes).subspan(first, std::min(kSideBySide, count - first));
    play_side_by_side(task, policy, rng, first, group, {});
  }
  return episodes;
}

double mean_return(const std::vector<Episode>& episodes) {
  double sum = 0;
  for (const Episode& episode : episodes) sum += episode.total;
  return sum / static_cast<double>(episodes.size());
}

Rng evaluation_rng(std::uint64_t seed, std::int64_t step) {
  return Rng(seed).fork(Stream::kEvaluation).fork(static_cast<std::uint64_t>(step));
}

float evaluation_return(const Env& task, const Policy& policy, std::uint64_t seed, std::int64_t step,
                        int count) {
  return static_cast<float>(mean_return(play_episodes(task, policy, evaluation_rng(seed, step), count)));
}

Film film_episode(const Env& task, const Policy& policy, const Learner* learner, const Rng& rng,
                  std::size_t most_frames) {
  Film film;
  Film::Frame latest = {-1, {}, {}};
  Tape tape;
  int stride = 1;
  play_side_by_side(task, policy, rng, 0, {&film.episode, 1}, [&](const Env& env) {
    const Tape::Scope scope(tape);
    const Observations o = observe_all(tape, std::array{&env});
    latest = {latest.step + 1, env.scene(), {}};
    for (int i = 0; learner != nullptr && i < o.own.size(); ++i) {
      if (const auto signal = learner->signal(i, o[i])) latest.signals.push_back((*signal)(0, 0));
    }
    if (latest.step % stride == 0) film.frames.push_back(latest);
    if (film.frames.size() <= most_frames) return;
    stride *= 2;
    std::erase_if(film.frames, [&](const Film::Frame& frame) { return frame.step % stride != 0; });
  });
  if (film.frames.back().step != latest.step) film.frames.push_back(latest);
  return film;
}

std::string inspect(const Learner& learner, const Env& task, int agent) {
  const Spaces spaces = task.spaces();
  Table table = {{"survey", "row", "col", "conflict"}};
  for (int number = 0; const Survey& survey : task.surveys(agent)) {
    Tape tape;
    const int count = static_cast<int>(survey.places.size());
    const Observations o = Observations::from(tape, spaces, survey.observations.data(), count);
    const std::vector<Probe> probes = learner.probes(agent, o);
    if (probes.empty()) return "";
    const Var own_view = concat(o[agent]);
    for (int r = 0; r < count; ++r) {
      Strings row = {to_text(number), to_text(survey.places[r].row), to_text(survey.places[r].col),
                     task.in_conflict(agent, own_view.row(r)) ? "1" : "0"};
      for (const Probe& probe : probes) {
        for (const float value : probe.values.row(r)) {
          row.push_back(fixed(value, 3));
          if (row.size() > table[0].size()) table[0].emplace_back(probe.name);
        }
      }
      table.push_back(row);
    }
    ++number;
  }
  return table.size() > 1 ? csv_text(table) : "";
}

}  // namespace ddma
