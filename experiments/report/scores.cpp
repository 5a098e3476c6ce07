#include "experiments/report/scores.h"

#include <set>

namespace ddma {

std::vector<FinalReturn> final_returns(const Results& results) {
  Strings groups;
  std::map<std::string, std::vector<FinalReturn>> members;
  std::set<std::pair<std::string, std::string>> seen;
  for (const FigureResults& figure : results.figures) {
    for (const Series& series : figure.series) {
      const std::string group = figure.is_sweep() ? figure.name : series.settings().task->name;
      add_once(groups, group);
      if (!seen.emplace(group, series.label).second) continue;
      members[group].push_back({0, &series, estimate_mean(per_seed(series.returns(), end_of))});
    }
  }
  std::vector<FinalReturn> all;
  for (const std::string& group : groups) {
    std::multimap<double, FinalReturn, std::greater<>> ranked;
    for (const FinalReturn& row : members[group]) ranked.emplace(row.estimate.value, row);
    for (auto [value, row] : ranked) {
      row.rank = 1 + static_cast<int>(std::distance(ranked.begin(), ranked.lower_bound(value)));
      all.push_back(row);
    }
  }
  return all;
}

AcrossTasks across_tasks(const Results& results) {
  AcrossTasks across;
  Strings titles;
  std::map<std::string, std::map<std::string, Sample>> scores;  // by title, then by task
  for (const FigureResults& figure : results.figures) {
    for (const Series& series : figure.series) {
      const Yardsticks& scale = series.yardsticks;
      if (figure.kind != Figure::Kind::kCurves || scale.scripted <= scale.random) continue;
      const std::string title = series.title(), task = series.settings().task->name;
      add_once(titles, title);
      add_once(across.tasks, task);
      Sample scaled = per_seed(series.returns(), end_of);
      for (double& score : scaled) score = (score - scale.random) / (scale.scripted - scale.random);
      scores[title].emplace(task, scaled);
    }
  }
  std::erase_if(titles, [&](const std::string& title) { return scores[title].size() < 2; });
  for (const std::string& title : titles) {
    std::erase_if(across.tasks, [&](const std::string& task) { return !scores[title].contains(task); });
  }
  if (titles.empty() || across.tasks.size() < 2) return {};

  const auto strata = [&](const std::string& title) {
    Strata by_task;
    for (const std::string& task : across.tasks) by_task.push_back(scores[title][task]);
    return by_task;
  };
  const Rng rng = Rng(1).fork(Stream::kBootstrap);
  for (const std::string& title : titles) {
    across.rows.push_back({title, interquartile_mean(strata(title), rng), std::nullopt});
    if (title == titles[0]) continue;
    across.rows.back().beaten_by_first = probability_of_improvement(strata(titles[0]), strata(title), rng);
  }
  return across;
}

}  // namespace ddma
