#include "experiments/report/routes.h"

#include "experiments/evaluation.h"

namespace ddma {

Routes drive(const RunResult& run, const Grid& grid) {
  const StoredPolicy policy(run.folder);
  Routes routes;
  const auto record = [&](const Env& env) {
    for (const Shape& car : env.scene()) {
      if (car.kind != Shape::Kind::kLearner) continue;
      std::vector<int>& cells = routes.cells[car.owner];
      if (!cells.empty() && cells.back() == grid.goal(car.owner)) continue;
      cells.push_back(static_cast<int>(car.y) * grid.cols() + static_cast<int>(car.x));
      if (car.owner != 0) continue;
      const std::vector<float> strengths = interaction_strengths(policy.learner(), env);
      if (!strengths.empty()) routes.strengths.push_back(strengths[0]);
    }
  };
  const std::vector<Episode> episodes =
      play_episodes(*run.settings.env, greedy_policy(policy.learner()), evaluation_rng(1), 1, record);
  routes.cars_home = static_cast<int>(find_named(episodes[0].measures, "cars home")->value);
  routes.collisions = static_cast<int>(find_named(episodes[0].measures, "collisions")->value);
  return routes;
}

}  // namespace ddma
