#include "experiments/evaluation.h"

#include <algorithm>
#include <numeric>

namespace ddma {
namespace {

constexpr int kSideBySide = 64;  // episodes whose actions are computed as one batch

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
  const std::size_t width = static_cast<std::size_t>(spaces.agents) * kActions;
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
        std::copy_n(best.row(e).begin(), kActions,
                    actions.begin() + std::ptrdiff_t{e * agents + i} * kActions);
      }
    }
  };
}

Strings yardstick_names() { return {"random", "still", "scripted"}; }

Policy yardstick_policy(const std::string& name, std::uint64_t seed) {
  return [name, rng = Rng(seed).fork(Stream::kActing)](std::span<const Env* const> envs,
                                                       std::span<float> actions) mutable {
    const Spaces spaces = envs[0]->spaces();
    const std::size_t width = static_cast<std::size_t>(spaces.agents) * kActions;
    std::fill(actions.begin(), actions.end(), 0.0F);  // which is standing still, in both action spaces
    for (std::size_t e = 0; e < envs.size(); ++e) {
      if (name == "scripted") envs[e]->scripted(actions.subspan(e * width, width));
      for (std::size_t i = 0; name == "random" && i < width; i += kActions) {
        random_action(spaces.discrete, rng, actions.subspan(e * width + i, kActions));
      }
    }
  };
}

std::vector<Episode> play_episodes(const Env& task, const Policy& policy, const Rng& rng, int count,
                                   const Watcher& watch) {
  std::vector<Episode> episodes(count);
  for (int first = 0; first < count; first += kSideBySide) {
    const auto group = std::span(episodes).subspan(first, std::min(kSideBySide, count - first));
    play_side_by_side(task, policy, rng, first, group, watch);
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

std::vector<float> interaction_strengths(const Learner& learner, const Env& env) {
  Tape tape;
  const Env* const view = &env;
  const Observations o = observe_all(tape, {&view, 1});
  std::vector<float> strengths;
  for (int i = 0; i < o.own.size(); ++i) {
    if (const auto p = learner.interaction(i, o[i])) strengths.push_back((*p)(0, 0));
  }
  return strengths;
}

}  // namespace ddma
