// The replay, and the update rules on games with known answers.
#include <cstdlib>
#include <new>
#include <set>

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

int choice(std::span<const float> actions, int agent) {
  const auto first = actions.begin() + agent * kActions;
  return static_cast<int>(std::max_element(first, first + kActions) - first);
}

Floats best_actions(const Trainer& t, int stage = 0) {
  Tape tape;
  const Observations o = Observations::from(tape, kDiscrete, Game::view(stage).data(), 1);
  return values_of(concat({t.learner().best_actions(0, o[0]), t.learner().best_actions(1, o[1])}).value());
}

// In stage 0, agent 0's action 4 pays nothing but leads to stage 1, and any other pays 1 and ends the game.
// In stage 1, agent 0's action 2 and agent 1's action 3 pay 2 each. So it is worth waiting only if γ > 1/4.
int play_waiting_game(int stage, std::span<const float> actions, std::span<float> rewards) {
  const bool waits = stage == 0 && choice(actions, 0) == 4;
  const float later = (choice(actions, 0) == 2 ? 2.0F : 0) + (choice(actions, 1) == 3 ? 2.0F : 0);
  rewards[0] = rewards[1] = stage == 1 ? later : waits ? 0 : 1;
  return waits ? 1 : Game::kOver;
}

void check_waiting_game(const std::string& method, const std::string& settings, int steps) {
  for (const bool patient : {true, false}) {
    const Context context(method + (patient ? ", patient" : ", impatient"));
    Trainer t(method, Game(true, 2, play_waiting_game),
              settings + " --width 16 --gamma " + (patient ? "0.9" : "0.1"));
    t.train(steps);
    CHECK((choice(best_actions(t), 0) == 4) == patient);
    CHECK(best_actions(t, 1) == one_hot({2, 3}));
  }
}

TEST(vdn_qmix_and_iql_solve_a_two_step_game) {
  for (const char* method : {"vdn", "qmix", "iql"}) {
    check_waiting_game(method, "--batch 32 --update-every 1 --target-every 20 --value-rate 0.01", 1000);
  }
}

TEST(mapg_solves_a_two_step_game) {
  check_waiting_game("mapg",
                     "--batch 32 --epsilon-start 0.7 --rounds 1 --phase-episodes 4 --critic-rate 0.01 "
                     "--actor-rate 0.003 --tau 0.2",
                     4500);
}

// Each agent is paid for its own action, and the team's mean reward is always 0.
TEST(iql_learns_from_each_agents_own_reward) {
  const Game game(true, 1, [](int, std::span<const float> actions, std::span<float> rewards) {
    rewards[0] = actions[2] - actions[kActions + 3];
    rewards[1] = -rewards[0];
    return Game::kOver;
  });
  Trainer t("iql", game, "--width 8 --batch 32 --update-every 1 --value-rate 0.01");
  t.train(300);
  CHECK(best_actions(t) == one_hot({2, 3}));
}

// The agents see the same, so they need weights of their own to act differently.
const std::string kSmallPpo = "--rollout 200 --ppo-rate 0.003 --share-weights false";

TEST(ippo_and_mappo_solve_a_two_step_game) {
  for (const char* method : {"ippo", "mappo"}) {
    check_waiting_game(method, kSmallPpo + " --entropy-bonus 0.3", 8000);
  }
}

TEST(shared_weights_tell_agents_apart_only_if_they_differ_in_role) {
  const auto act_alike = [](const char* task) {
    const std::unique_ptr<Env> env = make_env(task);
    const Trainer t("ippo", *env, "--width 4");
    Tape tape;
    Rng rng(1);
    const Vars o = {random_matrix(tape, 500, env->spaces().observation(), rng, -5, 5)};
    return values_of(t.learner().best_actions(0, o).value()) ==
           values_of(t.learner().best_actions(1, o).value());
  };
  CHECK(act_alike("navigation") && !act_alike("corridor"));
}

// Agent 0 is paid 1 for action 2. With a bonus of β times the entropy, the best policy is softmax(r / β).
TEST(the_entropy_bonus_gives_a_softmax_of_the_rewards) {
  const Game game(true, 1, [](int, std::span<const float> actions, std::span<float> rewards) {
    rewards[0] = rewards[1] = choice(actions, 0) == 2 ? 1 : 0;
    return Game::kOver;
  });
  const auto chance_of_best = [&](const std::string& beta) {
    Trainer t("mapg", game,
              "--width 8 --batch 64 --rounds 1 --phase-episodes 20 --critic-rate 0.01 --actor-rate 0.005 "
              "--epsilon-start 0.01 --entropy-bonus " +
                  beta);
    t.train(12'000);
    Tape tape;
    return softmax(t.base().actor(0)(Observations::from(tape, kDiscrete, Game::view(0).data(), 1)[0]))(0, 2);
  };
  CHECK_NEAR(chance_of_best("1"), std::exp(1) / (std::exp(1) + 4), 0.05);
  CHECK(chance_of_best("0") > 0.95);
}

const std::string kSmallMaddpg =
    "--width 24 --critic-width 24 --depth 2 --batch 32 --update-every 1 --critic-rate 0.005 --epsilon-start "
    "0.7";

// Agent 0 is paid for a_0 near 0.5, and agent 1 for a_0 near −0.5.
TEST(maddpg_its_variants_and_ppo_find_each_agents_best_action) {
  const Game game(false, 1, [](int, std::span<const float> actions, std::span<float> rewards) {
    for (const float a : actions) CHECK(std::abs(a) <= 1);
    rewards[0] = -std::abs(actions[0] - 0.5F);
    rewards[1] = -std::abs(actions[kActions] + 0.5F);
    return Game::kOver;
  });
  for (const char* method : {"maddpg", "maac", "g2anet", "noisy-maddpg", "ddma-n", "iddpg", "ippo"}) {
    const Context context(method);
    const bool ppo = method == std::string("ippo");
    Trainer t(method, game, ppo ? kSmallPpo + " --width 8" : kSmallMaddpg + " --actor-rate 0.0003");
    t.train(ppo ? 4000 : 700);
    CHECK_NEAR(best_actions(t)[0], 0.5, 0.2);
    CHECK_NEAR(best_actions(t)[kActions], -0.5, 0.2);
  }
}

// The reward is a_0 = tanh z. A penalty of 2.5 on the mean of five squares stops z where 1 − tanh² z = z.
TEST(the_action_penalty_holds_the_actor_back_from_saturating) {
  const Game game(false, 1, [](int, std::span<const float> actions, std::span<float> rewards) {
    rewards[0] = rewards[1] = actions[0];
    return Game::kOver;
  });
  const auto action = [&](const std::string& penalty) {
    Trainer t("maddpg", game, kSmallMaddpg + " --actor-rate 0.002 --action-penalty " + penalty);
    t.train(800);
    return best_actions(t)[0];
  };
  CHECK_NEAR(action("2.5"), std::tanh(0.6631), 0.05);
  CHECK(action("0") > 0.98);
}

Game paying_one(bool discrete, int episode_length, int next_stage) {
  return {discrete, episode_length, [=](int, std::span<const float>, std::span<float> rewards) {
            rewards[0] = rewards[1] = 1;
            return next_stage;
          }};
}

// A reward of 1 for ever is worth 1 / (1 − γ) = 2, and just 1 if the episode's end stops the recursion.
TEST(a_goal_ends_the_value_recursion_and_a_time_limit_does_not) {
  const auto learned_value = [](const std::string& method, const std::string& settings, bool terminal) {
    Trainer t(method, paying_one(method != "maddpg", 1, terminal ? Game::kOver : 0),
              settings + " --gamma 0.5 --width 8" + (method == "ippo" ? "" : " --batch 16"));
    t.train(450);
    t.take("mean_q");
    t.train(50);
    return t.take("mean_q").value();
  };
  const std::string mapg = "--phase-episodes 5 --rounds 5 --critic-rate 0.01 --tau 0.2";
  for (const bool terminal : {false, true}) {
    const double value = terminal ? 1 : 2;
    CHECK_NEAR(learned_value("mapg", mapg, terminal), value, 0.1);
    CHECK_NEAR(learned_value("maddpg", "--update-every 1 --critic-rate 0.01 --tau 0.2", terminal), value,
               0.1);
    CHECK_NEAR(learned_value("vdn", "--update-every 1 --value-rate 0.01 --target-every 20", terminal), value,
               0.1);
    CHECK_NEAR(learned_value("ippo", "--rollout 10 --ppo-rate 0.01", terminal), value, 0.1);
  }
  CHECK_NEAR(learned_value("mapg", mapg + " --time-limit terminal", false), 1, 0.1);
}

// The targets' own pick is their highest value, so another's can only be lower, and a copy's is the same.
TEST(double_q_learning_lowers_the_target_unless_the_targets_are_fresh) {
  const auto learned_value = [](const std::string& settings) {
    Trainer t("vdn", paying_one(true, 1, 0),
              "--width 8 --batch 16 --update-every 1 --value-rate 0.01 " + settings);
    t.train(300);
    return t.take("mean_q").value();
  };
  CHECK(learned_value("--target-every 1000 --double-q") < learned_value("--target-every 1000") - 0.01);
  CHECK(learned_value("--target-every 1 --double-q") == learned_value("--target-every 1"));
}

TEST(updates_come_when_they_are_due) {
  const auto update_steps = [](const std::string& method, int episode_length, int steps) {
    Trainer t(method, paying_one(method != "maddpg", episode_length, 0), "--width 4");
    std::vector<int> found;
    for (int step = 1; step <= steps; ++step) {
      t.train(1);
      if (t.take("critic_loss")) found.push_back(step);
    }
    return found;
  };
  CHECK(update_steps("maddpg", 10, 16) == std::vector{12, 14, 16});
  CHECK(update_steps("mapg", 3, 40) == std::vector{15, 30});
  CHECK(update_steps("qmix", 3, 140) == std::vector{130, 135, 140});
  CHECK(update_steps("ippo", 3, 4001) == std::vector{2000, 4000});
}

// Calls check(method, env, settings) for each method on a task it fits. In 100 steps, those settings give
// every method updates, and DDMA two detector fits.
void for_each_method(const std::function<void(const std::string&, const Env&, const std::string&)>& check) {
  for (const RunSettings& pair : every_pair(catalogue(), flags("--episode-length 5"))) {
    if (!contains({"corridor", "navigation"}, pair.task->name)) continue;
    const Context context(pair.title());
    const Options wanted =
        flags(std::string("--batch 16 --replay-size 60 --rounds 2 --rollout 30 --detector-steps 3") +
              " --detector-every " + (pair.spaces.discrete ? "10" : "50"));
    Strings settings;
    for (const auto& [name, given] : wanted.given()) {
      if (pair.find(name) != nullptr) settings.push_back("--" + name + " " + given.text);
    }
    check(pair.method->name, *pair.env, join(settings, " "));
  }
}

TEST(nothing_is_allocated_in_a_training_step) {
#ifdef DDMA_SANITIZER_OWNS_NEW
  skip("the thread sanitizer has its own operator new");
#endif
  for_each_method([](const std::string& method, const Env& env, const std::string& settings) {
    const std::int64_t at_start = allocations;
    Trainer t(method, env, settings);
    t.train(50);
    t.take("critic_loss");
    const std::int64_t warmed_up = allocations;
    t.train(100);
    CHECK(warmed_up > at_start && allocations == warmed_up);
    CHECK(t.take(t.recipe.signal.empty() ? "critic_loss" : "detector_accuracy").has_value());
  });
}

TEST(a_learner_resumes_exactly_from_its_state) {
  for_each_method([](const std::string& method, const Env& env, const std::string& settings) {
    const auto bytes_of = [](Trainer& t) {
      return state_bytes([&](Archive& archive) { archive(t.training); });
    };
    Trainer first(method, env, settings), second(method, env, settings, 2);
    first.train(68);
    const std::string saved = bytes_of(first);
    load_state_bytes(saved, [&](Archive& archive) { archive(second.training); });
    first.train(40);
    second.train(40);
    CHECK(bytes_of(first) != saved && bytes_of(first) == bytes_of(second));
  });
}

}  // namespace
}  // namespace ddma::test
