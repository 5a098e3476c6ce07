// Single steps of each task, against the released code.
#include <map>

#include "envs/corridor/corridor.h"
#include "envs/particles/particles.h"
#include "tests/helpers.h"
#include "tests/reference/files.h"

namespace ddma::test {
namespace {

constexpr double kTolerance = 1e-4;

// One line of a CSV file, by column name.
class Row {
 public:
  explicit Row(const std::string& header) {
    for (const std::string& name : split(header, ',')) columns_.emplace(name, columns_.size());
  }

  void read(const std::string& line) {
    values_.clear();
    for (const std::string& cell : split(line, ',')) values_.push_back(std::stod(cell));
    CHECK(values_.size() == columns_.size());
    unread_ = values_.size();
  }

  double operator[](const std::string& name) {
    if (!columns_.contains(name)) fail(__FILE__, __LINE__, "there is no column " + name);
    --unread_;
    return values_[columns_[name]];
  }

  int whole(const std::string& name) { return static_cast<int>((*this)[name]); }
  float real(const std::string& name) { return static_cast<float>((*this)[name]); }
  Point point(const std::string& prefix) { return {real(prefix + "x"), real(prefix + "y")}; }

  void expect(const std::string& name, double actual) {
    check_near(actual, (*this)[name], kTolerance, name.c_str(), __FILE__, __LINE__);
  }

  bool all_read() const { return unread_ == 0; }

 private:
  std::map<std::string, std::size_t> columns_;
  std::vector<double> values_;
  std::size_t unread_ = 0;
};

void for_each_row(const std::string& file, const std::function<void(Row&)>& check) {
  const Strings lines = reference_lines(file);
  Row row(lines[0]);
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const Context context(file + ", line " + to_text(i + 1));
    row.read(lines[i]);
    check(row);
    CHECK(row.all_read());
  }
}

void check_particle_step(Particles& env, Row& row) {
  const Spaces spaces = env.spaces();
  const int bodies = static_cast<int>(env.bodies.size());
  for (int i = 0; i < bodies; ++i) {
    env.bodies[i].position = row.point("body" + to_text(i) + "_");
    env.bodies[i].velocity = row.point("body" + to_text(i) + "_v");
  }
  for (std::size_t i = 0; i < env.landmarks.size(); ++i) {
    env.landmarks[i] = row.point("landmark" + to_text(i) + "_");
  }
  Floats actions, rewards(spaces.agents);
  for (int i = 0; i < spaces.agents; ++i) {
    for (int k = 0; k < kActions; ++k) actions.push_back(row.real("action" + to_text(i) + "_" + to_text(k)));
  }
  std::vector<Point> pushes;
  for (int i = 0; i < bodies - spaces.agents; ++i) {
    pushes.push_back({row.real("scripted" + to_text(i) + "_u"), row.real("scripted" + to_text(i) + "_v")});
  }

  env.advance(actions, pushes, rewards);

  for (int i = 0; i < bodies; ++i) {
    const std::string name = "next_body" + to_text(i);
    row.expect(name + "_x", env.bodies[i].position.x);
    row.expect(name + "_y", env.bodies[i].position.y);
    row.expect(name + "_vx", env.bodies[i].velocity.x);
    row.expect(name + "_vy", env.bodies[i].velocity.y);
  }
  const Floats observations = observe(env);
  for (int i = 0; i < spaces.agents; ++i) {
    row.expect("reward" + to_text(i), rewards[i]);
    for (int k = 0; k < spaces.observation(); ++k) {
      row.expect("next_obs" + to_text(i) + "_" + to_text(k), observations[i * spaces.observation() + k]);
    }
  }
}

void check_particles(const std::string& file, const std::unique_ptr<Env>& env) {
  for_each_row(file, [&](Row& row) { check_particle_step(dynamic_cast<Particles&>(*env), row); });
}

TEST(corridor) {
  const std::unique_ptr<Env> env = make_env("corridor");
  Corridor& corridor = dynamic_cast<Corridor&>(*env);
  const int cols = corridor.grid().cols();
  Rng rng(1);
  for_each_row("corridor.csv", [&](Row& row) {
    for (const int i : {0, 1}) {
      corridor.cars()[i].cell = row.whole("row" + to_text(i)) * cols + row.whole("col" + to_text(i));
    }
    Floats rewards(2);
    row.expect("terminal",
               corridor.step(one_hot({row.whole("action0"), row.whole("action1")}), rewards, rng));
    row.expect("reward", rewards[0]);
    CHECK(rewards[1] == rewards[0]);
    for (const int i : {0, 1}) {
      const int cell = corridor.cars()[i].cell;
      CHECK(cell == row.whole("next_row" + to_text(i)) * cols + row.whole("next_col" + to_text(i)));
    }
  });
}

// The released code charges an agent for touching itself.
TEST(navigation) { check_particles("navigation.csv", make_env("navigation", "--self-touch true")); }
TEST(navigation_twin) {
  check_particles("navigation-twin.csv", make_env("navigation", "--self-touch true")->twin(0));
}
TEST(predator_prey) { check_particles("predator-prey.csv", make_env("predator-prey")); }
TEST(predator_prey_twin) { check_particles("predator-prey-twin.csv", make_env("predator-prey")->twin(0)); }
TEST(defense) { check_particles("defense.csv", make_env("defense")); }
TEST(defense_twin) { check_particles("defense-twin.csv", make_env("defense")->twin(0)); }

}  // namespace
}  // namespace ddma::test
