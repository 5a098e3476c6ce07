// The replay, and the update rules on games with known answers.
#include <cstdlib>
#include <new>
#include <set>
#include <sstream>

#include "tests/algos/trainer.h"

#ifdef __has_feature
#if __has_feature(thread_sanitizer)
#define DDMA_SANITIZER_OWNS_NEW
#endif
#endif

// These replace the global operators, to count allocations. The aligned array form is the one an Arena uses.
namespace {

thread_local std::int64_t allocations = 0;

[[maybe_unused]] void* allocate(std::size_t size,
                                std::align_val_t alignment = std::align_val_t{alignof(std::max_align_t)}) {
  ++allocations;
  void* memory = nullptr;
  if (posix_memalign(&memory, static_cast<std::size_t>(alignment), std::max<std::size_t>(size, 1)) != 0) {
    throw std::bad_alloc();
  }
  return memory;
}

}  // namespace

#ifndef DDMA_SANITIZER_OWNS_NEW
void* operator new(std::size_t size) { return allocate(size); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  ++allocations;
  return std::malloc(size);
}
void* operator new[](std::size_t size, std::align_val_t alignment) { return allocate(size, alignment); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete[](void* memory, std::align_val_t) noexcept { std::free(memory); }
#endif

namespace ddma::test {
namespace {

constexpr Spaces kDiscrete = {.agents = 2, .own = 2, .others = 1, .discrete = true, .episode_length = 1};
constexpr Spaces kContinuous = {.agents = 2, .own = 2, .others = 1, .discrete = false, .episode_length = 1};

// Transition n holds the numbers 100 n, 100 n + 1, ..., and is terminal if 3 divides n.
void store_numbered(Replay& replay, int n) {
  Floats values(24);
  for (int k = 0; k < 24; ++k) values[k] = static_cast<float>(100 * n + k);
  const std::span<const float> all = values;
  replay.store({all.first(6), all.subspan(6, 10), all.subspan(16, 2), all.last(6), n % 3 == 0});
}

// The number of each row, after checking that the row is that transition and no other.
std::vector<int> numbers_in(const Batch& b) {
  const Var all = concat(
      {concat(b.o[0]), concat(b.o[1]), concat(b.a), concat(b.r), concat(b.o_next[0]), concat(b.o_next[1])});
  CHECK(padding_is_zero(b.o.own[0].value()) && padding_is_zero(b.a[1].value()));
  std::vector<int> numbers;
  for (int r = 0; r < all.rows(); ++r) {
    const int n = numbers.emplace_back(static_cast<int>(all(r, 0)) / 100);
    for (int k = 0; k < 24; ++k) CHECK(all(r, k) == static_cast<float>(100 * n + k));
    CHECK(b.continues(r, 0) == (n % 3 == 0 ? 0 : 1));
  }
  return numbers;
}

TEST(replay_is_first_in_first_out_across_its_wrap) {
  Replay replay(kDiscrete, 7, 1000);
  Tape tape;
  Rng rng(1);
  std::vector<int> kept;  // newest first
  for (int n = 0; n < 25; ++n) {
    store_numbered(replay, n);
    kept.insert(kept.begin(), n);
    kept.resize(std::min(n + 1, 7));
    CHECK(numbers_in(replay.recent(tape, 0, replay.size())) == kept);
    for (const int latest : {3, 1000}) {
      const std::vector<int> drawn = numbers_in(replay.sample(tape, rng, 100, latest));
      CHECK(std::set(drawn.begin(), drawn.end()) ==
            std::set(kept.begin(), kept.begin() + std::min(latest, replay.size())));
    }
  }
  CHECK(numbers_in(replay.recent(tape, 2, 3)) == std::vector{22, 21, 20});
}

int choice(const Floats& actions, int agent) {
  const auto first = actions.begin() + agent * kActions;
  return static_cast<int>(std::max_element(first, first + kActions) - first);
}

Floats best_actions(Trainer& t) {
  Tape tape;
  const Observations o = t.current(tape);
  return values_of(concat({t.learner->best_actions(0, o[0]), t.learner->best_actions(1, o[1])}).value());
}

// In state 0, agent 0's action 4 pays nothing but leads to state 1, and any other pays 1 and ends the game.
// In state 1, agent 0's action 2 and agent 1's action 3 pay 2 each. So it is worth waiting only if γ > 1/4.
void play_waiting_game(Trainer& t, int episodes) {
  const Floats states[2] = {{1, 0, 0, 1, 0, 0}, {0, 1, 0, 0, 1, 0}};
  t.next_observations = states[1];
  for (int episode = 0; episode < episodes; ++episode) {
    t.observations = states[0];
    t.act();
    const bool waits = choice(t.actions, 0) == 4;
    t.rewards.assign(2, waits ? 0 : 1);
    t.learn(!waits, !waits);
    if (!waits) continue;
    t.observations = states[1];
    t.act();
    t.rewards.assign(2, (choice(t.actions, 0) == 2 ? 2.0F : 0) + (choice(t.actions, 1) == 3 ? 2.0F : 0));
    t.learn(true, true);
  }
}

void check_waiting_game(const std::string& method, const std::string& settings, int episodes) {
  for (const bool patient : {true, false}) {
    const Context context(method + (patient ? ", patient" : ", impatient"));
    Trainer t(method, kDiscrete, settings + " --width 16 --batch 32 --gamma " + (patient ? "0.9" : "0.1"));
    play_waiting_game(t, episodes);
    t.observations = {1, 0, 0, 1, 0, 0};
    CHECK((choice(best_actions(t), 0) == 4) == patient);
    t.observations = t.next_observations;
    CHECK(best_actions(t) == one_hot({2, 3}));
  }
}

TEST(vdn_and_qmix_solve_a_two_step_game) {
  for (const char* method : {"vdn", "qmix"}) {
    check_waiting_game(method, "--update-every 1 --target-every 20 --value-rate 0.01", 800);
  }
}

TEST(mapg_solves_a_two_step_game) {
  check_waiting_game(
      "mapg",
      "--epsilon-start 0.7 --rounds 1 --phase-episodes 4 --critic-rate 0.01 --actor-rate 0.003 --tau 0.2",
      3000);
}

// Agent 0 is paid for a_0 near 0.5, and agent 1 for a_0 near −0.5.
TEST(maddpg_and_its_variants_find_each_agents_best_action) {
  for (const char* method : {"maddpg", "maac", "g2anet", "noisy-maddpg", "ddma-n"}) {
    const Context context(method);
    Trainer t(method, kContinuous,
              "--width 24 --critic-width 24 --depth 2 --batch 32 --update-every 1 --critic-rate 0.005 "
              "--actor-rate 0.0003 --epsilon-start 0.7");
    t.observations = {1, 0, 0, 0, 1, 0};
    for (int step = 0; step < 700; ++step) {
      t.act();
      for (const float a : t.actions) CHECK(std::abs(a) <= 1);
      t.rewards = {-std::abs(t.actions[0] - 0.5F), -std::abs(t.actions[kActions] + 0.5F)};
      t.learn(true, true);
    }
    CHECK_NEAR(best_actions(t)[0], 0.5, 0.2);
    CHECK_NEAR(best_actions(t)[kActions], -0.5, 0.2);
  }
}

// A reward of 1 for ever is worth 1 / (1 − γ) = 2, and just 1 if the episode's end stops the recursion.
TEST(a_goal_ends_the_value_recursion_and_a_time_limit_does_not) {
  const auto learned_value = [](const std::string& method, const std::string& settings, bool terminal) {
    Trainer t(method, method == "maddpg" ? kContinuous : kDiscrete,
              settings + " --gamma 0.5 --width 8 --batch 16");
    t.rewards = {1, 1};
    for (int step = 0; step < 500; ++step) {
      if (step == 450) t.take(Diagnostics::kMeanQ);
      t.act();
      t.learn(terminal, true);
    }
    return t.take(Diagnostics::kMeanQ).value();
  };
  const std::string mapg = "--phase-episodes 5 --rounds 5 --critic-rate 0.01 --tau 0.2";
  for (const bool terminal : {false, true}) {
    const double value = terminal ? 1 : 2;
    CHECK_NEAR(learned_value("mapg", mapg, terminal), value, 0.1);
    CHECK_NEAR(learned_value("maddpg", "--update-every 1 --critic-rate 0.01 --tau 0.2", terminal), value,
               0.1);
    CHECK_NEAR(learned_value("vdn", "--update-every 1 --value-rate 0.01 --target-every 20", terminal), value,
               0.1);
  }
  CHECK_NEAR(learned_value("mapg", mapg + " --time-limit terminal", false), 1, 0.1);
}

TEST(updates_come_when_they_are_due) {
  const auto update_steps = [](const std::string& method, const Spaces& spaces, int episode_length,
                               int steps) {
    Trainer t(method, spaces, "--width 4");
    std::vector<int> found;
    for (int step = 1; step <= steps; ++step) {
      t.act();
      t.learn(false, step % episode_length == 0);
      if (t.take(Diagnostics::kCriticLoss)) found.push_back(step);
    }
    return found;
  };
  CHECK(update_steps("maddpg", kContinuous, 10, 16) == std::vector{12, 14, 16});
  CHECK(update_steps("mapg", kDiscrete, 3, 40) == std::vector{15, 30});
  CHECK(update_steps("qmix", kDiscrete, 3, 140) == std::vector{130, 135, 140});
}

// Calls check(method, env, settings) for each method on a task it fits. In 100 steps, those settings give
// every method updates, and DDMA two detector fits.
void for_each_method(const std::function<void(const std::string&, Env&, const std::string&)>& check) {
  for (const Method& method : methods()) {
    for (const std::string task : {"corridor", "navigation"}) {
      const std::unique_ptr<Env> env = make_env(task, "--episode-length 5");
      if (!method.fits(env->spaces())) continue;
      const Context context(method.name + (" on " + task));
      const bool discrete = env->spaces().discrete;
      std::string settings = "--batch 16 --replay-size 60";
      if (discrete && method.rule != Rule::kValueMixing) settings += " --rounds 2";
      if (method.rule == Rule::kDdma && std::string(method.name) != "ddma-e") {
        settings += std::string(" --detector-steps 3 --detector-every ") + (discrete ? "10" : "50");
      }
      check(method.name, *env, settings);
    }
  }
}

TEST(nothing_is_allocated_in_a_training_step) {
#ifdef DDMA_SANITIZER_OWNS_NEW
  skip("the thread sanitizer has its own operator new");
#endif
  for_each_method([](const std::string& method, Env& env, const std::string& settings) {
    const std::int64_t at_start = allocations;
    Trainer t(method, env.spaces(), settings);
    t.train(env, 50);
    t.work.diagnostics.take_cells();
    const std::int64_t warmed_up = allocations;
    t.train(env, 100);
    CHECK(warmed_up > at_start && allocations == warmed_up);
    const bool has_detector = t.settings.ddma && t.settings.ddma->focus;
    CHECK(t.take(has_detector ? Diagnostics::kAccuracy : Diagnostics::kCriticLoss).has_value());
  });
}

TEST(a_learner_resumes_exactly_from_its_state) {
  for_each_method([](const std::string& method, Env& env, const std::string& settings) {
    const auto transfer = [](Archive&& archive, Trainer& t, Env& world) {
      archive(*t.learner, t.work, t.world, t.clock.steps, t.clock.episodes, world);
      return archive.checksum();
    };
    Trainer first(method, env.spaces(), settings), second(method, env.spaces(), settings, 2);
    const std::unique_ptr<Env> other_env = env.clone();
    first.train(env, 68);
    std::stringstream bytes;
    const std::uint64_t saved = transfer(Archive(bytes), first, env);
    transfer(Archive(bytes, bytes.str().size()), second, *other_env);
    first.train(env, 40);
    second.train(*other_env, 40);
    const std::uint64_t ended = transfer(Archive(), first, env);
    CHECK(ended != saved && ended == transfer(Archive(), second, *other_env));
  });
}

}  // namespace
}  // namespace ddma::test
