// The contract that every task and twin keeps, then what the reference files leave out.
#include <numeric>
#include <set>
#include <sstream>

#include "core/errors.h"
#include "core/files.h"
#include "envs/corridor/corridor.h"
#include "envs/particles/assignment.h"
#include "tests/helpers.h"

namespace ddma::test {
namespace {

Floats random_actions(const Spaces& spaces, Rng& rng) {
  Floats actions(spaces.agents * kActions);
  for (int i = 0; i < spaces.agents; ++i) {
    random_action(spaces.discrete, rng, {&actions[i * kActions], kActions});
  }
  return actions;
}

// Everything that is seen in a few steps.
Floats play(Env& env, Rng rng) {
  Floats seen = observe(env);
  for (int step = 0; step < 6; ++step) {
    Floats rewards(env.spaces().agents, NAN);
    env.step(random_actions(env.spaces(), rng), rewards, rng);
    for (const Floats& part : {rewards, observe(env)}) seen.insert(seen.end(), part.begin(), part.end());
  }
  return seen;
}

void check_contract(Env& env) {
  const auto reset = [](Env& which, std::uint64_t seed) {
    Rng rng(seed);
    which.reset(rng);
  };
  // Every number is written and finite, and a reset forgets the episode before.
  reset(env, 1);
  const std::vector<Shape> scene = env.scene();
  const std::vector<Measure> measures = env.measures();
  const Floats first = play(env, Rng(2));
  CHECK(std::all_of(first.begin(), first.end(), [](float x) { return std::isfinite(x); }));
  CHECK(std::equal(scene.begin(), scene.end(), env.scene().begin(),
                   [](const Shape& a, const Shape& b) { return a.kind == b.kind && a.owner == b.owner; }));
  reset(env, 1);
  CHECK(std::equal(measures.begin(), measures.end(), env.measures().begin(),
                   [](const Measure& a, const Measure& b) { return a.value == b.value; }));
  CHECK(play(env, Rng(2)) == first);

  // A clone, and a saved state, go on as the original does.
  const std::unique_ptr<Env> clone = env.clone(), loaded = env.clone();
  std::stringstream bytes;
  Archive{bytes}(env);
  reset(*loaded, 3);
  Archive(bytes, bytes.str().size())(*loaded);
  const Floats rest = play(env, Rng(4));
  CHECK(play(*clone, Rng(4)) == rest && play(*loaded, Rng(4)) == rest);

  // The scripted policy's actions are legal.
  const Spaces spaces = env.spaces();
  Floats actions(spaces.agents * kActions, NAN);
  env.scripted(actions);
  for (const float a : actions) CHECK(spaces.discrete ? a == 0 || a == 1 : std::abs(a) <= 1);
  CHECK(!spaces.discrete || std::accumulate(actions.begin(), actions.end(), 0.0F) == spaces.agents);
}

void check_with_twins(const std::string& task, const std::string& settings) {
  const Context context(task + " " + settings);
  const std::unique_ptr<Env> env = make_env(task, settings);
  const Spaces team = env->spaces();
  check_contract(*env);
  CHECK(team.twins == 1 || team.twins == team.agents);
  for (int i = 0; i < team.twins; ++i) {
    const std::unique_ptr<Env> twin = env->twin(i);
    const Spaces alone = twin->spaces();
    CHECK(alone.agents == 1 && alone.own == team.own && alone.others == 0);
    CHECK(alone.discrete == team.discrete && alone.episode_length == team.episode_length);
    check_contract(*twin);
  }
}

TEST(contract) {
  for (const Task& task : tasks()) {
    check_with_twins(task.name, "");
    if (make_env(task.name)->spaces().discrete) continue;
    for (const char* settings :
         {"--agents 1", "--agents 32", "--arena 0.1", "--agents 32 --arena 0.1", "--actions discrete"}) {
      check_with_twins(task.name, settings);
    }
  }
  check_with_twins("navigation", "--twin-reward assigned --landmarks 2");
  check_with_twins("navigation", "--twin-reward nearest");
  check_with_twins("predator-prey", "--landmarks 0");
  check_with_twins("corridor", "--grid 0.__.1/B.##.A");
}

TEST(the_papers_sizes) {
  const auto sizes = [](const char* task) {
    const Spaces s = make_env(task)->spaces();
    return std::vector{s.agents, s.own, s.others, s.episode_length, s.twins};
  };
  CHECK(sizes("corridor") == std::vector{2, 12, 12, 50, 2});
  CHECK(sizes("navigation") == std::vector{3, 10, 4, 100, 1});
  CHECK(sizes("predator-prey") == std::vector{3, 12, 4, 100, 1});
  CHECK(sizes("defense") == std::vector{2, 10, 4, 100, 1});
}

TEST(the_scripted_policy_beats_a_random_one) {
  for (const Task& task : tasks()) {
    const Context context(task.name);
    const std::unique_ptr<Env> env = make_env(task.name);
    const auto total_reward = [&](bool scripted) {
      Rng world(1), acting(2);
      Floats rewards(env->spaces().agents);
      double total = 0;
      for (int episode = 0; episode < 3; ++episode) {
        env->reset(world);
        bool done = false;
        for (int t = 0; t < env->spaces().episode_length && !done; ++t, total += rewards[0]) {
          Floats actions = random_actions(env->spaces(), acting);
          if (scripted) env->scripted(actions);
          done = env->step(actions, rewards, world);
        }
      }
      return total;
    };
    CHECK(total_reward(true) > total_reward(false) + 50);
  }
}

Particles& particles(const std::unique_ptr<Env>& env) { return dynamic_cast<Particles&>(*env); }

// Positions are uniform in [−reach, reach]², as far as their range and spread show.
void check_spread(const std::vector<Point>& points, double reach) {
  for (const auto axis : {&Point::x, &Point::y}) {
    Floats values;
    for (const Point& point : points) values.push_back(point.*axis);
    std::sort(values.begin(), values.end());
    CHECK(largest_magnitude(values) <= reach && largest_magnitude(values) > 0.98 * reach);
    for (const int quarter : {1, 2, 3}) {
      CHECK_NEAR(values[values.size() * quarter / 4], (quarter / 2.0 - 1) * reach, 0.1);
    }
  }
}

TEST(particles_start_at_rest_and_uniform) {
  for (const std::string task : {"navigation", "predator-prey", "defense"}) {
    const Context context(task);
    const std::unique_ptr<Env> env = make_env(task);
    Rng rng(1);
    std::vector<Point> bodies, landmarks;
    for (int episode = 0; episode < 500; ++episode) {
      particles(env).bodies.back().velocity = {1, 1};
      env->reset(rng);
      for (const Body& body : particles(env).bodies) {
        CHECK(body.velocity.length() == 0);
        bodies.push_back(body.position);
      }
      for (const Point& landmark : particles(env).landmarks) landmarks.push_back(landmark);
    }
    check_spread(bodies, 1);
    check_spread(landmarks, task == "predator-prey" ? 0.9 : 1);
  }
}

TEST(navigation_spaces_its_landmarks_and_its_twin_does_not) {
  const auto least_gap = [](const std::unique_ptr<Env>& env, int episodes) {
    Rng rng(1);
    float least = INFINITY;
    for (int episode = 0; episode < episodes; ++episode) {
      env->reset(rng);
      const std::vector<Point>& landmarks = particles(env).landmarks;
      for (std::size_t i = 0; i < landmarks.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) least = std::min(least, distance(landmarks[i], landmarks[j]));
      }
    }
    return least;
  };
  CHECK_NEAR(least_gap(make_env("navigation"), 1000), 0.225, 0.005);
  CHECK(least_gap(make_env("navigation", "--agents 32"), 5) > 0.22F);
  CHECK(least_gap(make_env("navigation")->twin(0), 1000) < 0.1F);
}

TEST(bodies_in_one_place_touch_but_do_not_push) {
  const std::unique_ptr<Env> env = make_env("navigation");
  Particles& world = particles(env);
  world.bodies[0].position = world.bodies[1].position = {0, 0};
  world.bodies[2].position = {3, 0};
  world.landmarks = {{0, 0}, {0, 1}, {3, 4}};
  Floats rewards(3);
  world.advance(Floats(3 * kActions), {}, rewards);
  CHECK(world.bodies[0].velocity.length() == 0);
  CHECK(rewards == Floats{-6, -6, -5});
}

TEST(speed_limits) {
  const std::unique_ptr<Env> env = make_env("predator-prey", "--agents 1 --landmarks 0");
  Particles& world = particles(env);
  Body &predator = world.bodies[0], &prey = world.bodies[1];
  prey.position = {5, 5};
  Floats rewards(1);
  const auto push = [&] { world.advance(Floats{0, -1, 1, 0, 0}, std::vector<Point>{{0.6F, 0.8F}}, rewards); };
  push();
  CHECK_NEAR(prey.velocity.length(), 0.4, 1e-6);
  for (int step = 0; step < 20; ++step) push();  // unlimited, they would near 2.4 and 1.6
  CHECK_NEAR(predator.velocity.x, -1, 1e-6);
  CHECK_NEAR(prey.velocity.x, 0.6 * 1.3, 1e-6);
  CHECK_NEAR(prey.velocity.y, 0.8 * 1.3, 1e-6);
}

TEST(a_scripted_body_draws_a_fresh_uniform_push) {
  const std::unique_ptr<Env> env = make_env("predator-prey", "--agents 1 --landmarks 0");
  Body& prey = particles(env).bodies[1];
  Rng rng(1);
  Floats rewards(1);
  std::vector<Point> pushes;
  for (int step = 0; step < 1000; ++step) {
    prey.position = {5, 5};
    prey.velocity = {};
    CHECK(!env->step(Floats(kActions), rewards, rng));
    pushes.push_back(prey.velocity * (1 / 0.4F));
  }
  check_spread(pushes, 1);
}

enum Move : std::uint8_t { kStay, kUp, kDown, kLeft, kRight };

TEST(each_car_has_a_twin_that_drives_its_route_alone) {
  const std::unique_ptr<Env> team = make_env("corridor");
  for (const int car : {0, 1}) {
    const std::unique_ptr<Env> twin = team->twin(car);
    Floats own(12), rewards(1);
    own[0] = own[5 + 6 * car] = 1;
    CHECK(observe(*twin) == own);
    CHECK(std::equal(own.begin(), own.end(), observe(*team).begin() + 24 * car));
    CHECK(std::equal(own.begin(), own.end(), observe(*team).begin() + 24 * (1 - car) + 12));

    // The first move hits the edge and the fourth a wall. The car also waits in the corridor.
    const Move on = car == 0 ? kRight : kLeft;
    const std::vector route = {kUp, on, on, on, kDown, kDown, on, kStay, on, on, on, kDown, kDown};
    Rng rng(1);
    for (const Move& move : route) {
      const bool last = &move == &route.back();
      CHECK(twin->step(one_hot({move}), rewards, rng) == last);
      CHECK(rewards[0] == (last ? 30 : 0));
    }
  }
}

TEST(a_long_corridor_holds_one_car_and_a_parked_car_is_not_counted_again) {
  const std::unique_ptr<Env> env = make_env("corridor", "--grid B0__1A");
  Rng rng(1);
  const auto step = [&](Move first, Move second) {
    Floats rewards(2);
    env->step(one_hot({first, second}), rewards, rng);
    return rewards[0];
  };
  CHECK(step(kRight, kLeft) == -10);
  for (int t = 0; t < 3; ++t) CHECK(step(kRight, kStay) == 0);
  for (int t = 0; t < 3; ++t) CHECK(step(kLeft, kLeft) == 0);
  CHECK(step(kLeft, kLeft) == 30);
  CHECK(env->tables().at("visits") == "row,col,visits\n0,0,1\n0,1,1\n0,2,2\n0,3,2\n0,4,5\n0,5,1\n");
}

TEST(a_collision_costs_the_two_cars_in_it_and_all_are_paid_at_home) {
  const std::unique_ptr<Env> env = make_env("corridor", "--grid B0_1A/2C###");
  CHECK(env->spaces().agents == 3 && env->spaces().others == 14 && env->spaces().twins == 3);
  Rng rng(1);
  Floats rewards(3);
  CHECK(!env->step(one_hot({kRight, kLeft, kRight}), rewards, rng) && rewards == Floats{-10, -10, 0});
  // Car 1 sees itself at (0, 3), then car 0 at (0, 2), then car 2 at (1, 1).
  const Floats seen = observe(*env);
  CHECK(Floats(&seen[21], &seen[42]) ==
        Floats{1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0});
  for (int t = 0; t < 2; ++t) {
    CHECK(!env->step(one_hot({kRight, kLeft, kUp}), rewards, rng) && rewards == Floats(3));
  }
  CHECK(env->step(one_hot({kStay, kLeft, kUp}), rewards, rng) && rewards == Floats(3, 30));
  CHECK_THROWS(make_env("corridor", "--grid 0A1B3D"), UsageError, "there is no '2'");
}

TEST(the_script_gets_every_car_home_on_every_shipped_map) {
  for (const std::filesystem::path& file :
       std::filesystem::directory_iterator(DDMA_SOURCE_DIR "/docs/examples/maps")) {
    const Context context(file.string());
    const std::unique_ptr<Env> env = make_env("corridor", "--grid " + read_map(read_text(file), "map"));
    Floats actions(env->spaces().agents * kActions), rewards(env->spaces().agents);
    Rng rng(1);
    for (int t = 0; t < env->spaces().episode_length; ++t) {
      env->scripted(actions);
      if (env->step(actions, rewards, rng)) break;
      CHECK(rewards == Floats(rewards.size()));
    }
    CHECK(rewards == Floats(rewards.size(), 30));
  }
}

TEST(a_twin_may_start_anywhere_that_leads_to_its_goal) {
  const std::unique_ptr<Env> team = make_env("corridor", "--grid 0.A#./1.B## --twin-start anywhere");
  const std::unique_ptr<Env> twin = team->twin(0);
  const Floats team_start = observe(*team);
  std::set<Floats> starts;
  Rng rng(1);
  for (int episode = 0; episode < 100; ++episode) {
    twin->reset(rng);
    starts.insert(observe(*twin));
    team->reset(rng);
    CHECK(observe(*team) == team_start);
  }
  CHECK(starts.size() == 5);
}

TEST(the_papers_map_has_8_conflicts_in_959_placements) {
  const std::unique_ptr<Env> env = make_env("corridor");
  const Floats all = env->placements();
  CHECK(all.size() == 959 * 48);
  for (const int car : {0, 1}) {
    int conflicts = 0;
    for (std::size_t at = 0; at < all.size(); at += 48) {
      conflicts += env->in_conflict(car, {&all[at + 24 * car], 24});
    }
    CHECK(conflicts == 8);
  }
}

TEST(a_conflict_is_where_some_joint_action_gives_a_collision) {
  const std::unique_ptr<Env> env = make_env("corridor", "--grid 0__1/2_AB/C...");
  Rng rng(1);
  Floats rewards(3);
  int conflicts = 0;
  for (int t = 0; t < 150; ++t) {
    if (t % 10 == 0) env->reset(rng);
    std::vector<bool> hit(3);
    for (int joint = 0; joint < 125; ++joint) {
      const bool home = env->clone()->step(one_hot({joint % 5, joint / 5 % 5, joint / 25}), rewards, rng);
      for (int car = 0; car < 3; ++car) hit[car] = hit[car] || rewards[car] < (home ? 30 : 0);
    }
    const Floats seen = observe(*env);
    for (int car = 0; car < 3; ++car) {
      CHECK(env->in_conflict(car, {&seen[21 * car], 21}) == hit[car]);
      conflicts += hit[car] ? 1 : 0;
    }
    env->step(one_hot({rng.below(5), rng.below(5), rng.below(5)}), rewards, rng);
  }
  CHECK(conflicts > 50 && conflicts < 400);
}

TEST(maps_ignore_spaces_blank_lines_and_case) {
  const Grid grid({"0 . # 1", "", "b\t_ . a "}, "map");
  CHECK(grid.text() == "0.#1/B_.A");
  CHECK(grid.steps_to_goal(0, grid.start(0)) == 4);
}

TEST(a_fault_in_a_map_names_its_line_and_column) {
  const auto read = [](const std::string& rows) { return Grid(split(rows, '/'), "map"); };
  CHECK_THROWS(read("0.1//B x A"), UsageError, "map: line 3, column 3: unknown symbol");
  CHECK_THROWS(read("0.1/B0A"), UsageError, "line 2, column 2: a second '0'");
  CHECK_THROWS(read("0.1/B..A"), UsageError, "line 2, column 4: the row is long");
  CHECK_THROWS(read("0.1/BA"), UsageError, "line 2, column 3: the row is short");
  CHECK_THROWS(read("0#1/B#A"), UsageError, "line 2, column 3: car 0 cannot reach");
  CHECK_THROWS(read("0.1/B.."), UsageError, "there is no 'A'");
  CHECK_THROWS(read(""), UsageError, "there is no '0'");
  CHECK_THROWS(read("01AB" + std::string(61, '.')), UsageError, "line 1, column 65: a map has at most 64");
  CHECK_THROWS(read("0/1/A/B/" + join(Strings(61, "."), "/")), UsageError,
               "line 65, column 1: a map has at most");
}

TEST(shortest_assignment_matches_brute_force) {
  Rng rng(1);
  for (int trial = 0; trial < 100; ++trial) {
    const int rows = 1 + trial % 5, cols = 1 + trial / 5 % 5;
    std::vector<Point> from(rows), to(cols);
    for (std::vector<Point>* points : {&from, &to}) {
      // On a small lattice, so that there are ties.
      for (Point& point : *points) {
        point = {static_cast<float>(rng.below(5)), static_cast<float>(rng.below(5))};
      }
    }
    const auto length = [&](const std::vector<int>& partner) {
      double sum = 0;
      for (int r = 0; r < rows; ++r) {
        sum += partner[r] >= 0 && partner[r] < cols ? distance(from[r], to[partner[r]]) : 0;
      }
      return sum;
    };
    std::vector<int> order(std::max(rows, cols));
    std::iota(order.begin(), order.end(), 0);
    double best = length(order);
    while (std::next_permutation(order.begin(), order.end())) best = std::min(best, length(order));

    const std::vector<int> partner = shortest_assignment(from, to);
    CHECK_NEAR(length(partner), best, 1e-5);
    CHECK(std::count(partner.begin(), partner.end(), -1) == std::max(0, rows - cols));
    for (int c = 0; c < cols; ++c) CHECK(std::count(partner.begin(), partner.end(), c) <= 1);
  }
}

}  // namespace
}  // namespace ddma::test
