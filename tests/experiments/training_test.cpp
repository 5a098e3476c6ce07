// What the training loop hands to a learner, and what the replay then holds.
#include "experiments/training.h"

#include "experiments/run.h"
#include "tests/catalogue.h"

namespace ddma::test {
namespace {

constexpr int kCapacity = 37, kTimeLimit = 30;

// Every number of a transition, in the order of `row_of`.
Floats flat(const Transition& t) {
  Floats all;
  for (const auto& field : {t.observations, t.actions, t.rewards, t.next_observations}) {
    all.insert(all.end(), field.begin(), field.end());
  }
  all.push_back(t.terminal ? 0 : 1);
  return all;
}

Floats row_of(const Batch& b, int row) {
  Floats all;
  const auto add = [&](const Var& x) {
    all.insert(all.end(), x.value().row(row).begin(), x.value().row(row).end());
  };
  const auto add_observations = [&](const Observations& o) {
    for (int i = 0; i < static_cast<int>(o.own.size()); ++i) {
      for (const Var& part : o[i]) add(part);
    }
  };
  add_observations(b.o);
  for (const Var& x : b.a) add(x);
  for (const Var& x : b.r) add(x);
  add_observations(b.o_next);
  add(b.continues);
  return all;
}

// Plays beside the loop in a world of its own, which no evaluation touches. It mostly follows the script, so
// that episodes end at the goal as well as at the time limit.
class Shadow : public Learner {
 public:
  Shadow(const Env& task, Workspace& work)
      : work_(work),
        env_(task.clone()),
        rng_(work.root.fork(Stream::kWorld)),
        replay_(work.spaces, kCapacity, work.budget) {
    env_->reset(rng_);
  }

  Exploration exploration(int, const Vars&, const Clock&) override { return {}; }

  void act(int i, const Vars& o, const Exploration&, std::span<float> action) override {
    CHECK(values_of(o[0].value())[0] == observe(*env_)[i * work_.spaces.observation()]);
    Floats scripted(actions_.size());
    env_->scripted(scripted);
    std::copy_n(&scripted[i * kActions], kActions, action.begin());
    if (episodes_ % 2 == 1) random_action(work_.spaces.discrete, work_.acting_rng, action);
    std::copy(action.begin(), action.end(), &actions_[i * kActions]);
  }

  void learn(const Transition& transition, const Clock& clock) override {
    const Floats before = observe(*env_);
    Floats rewards(work_.spaces.agents);
    const bool at_goal = env_->step(actions_, rewards, rng_);
    real_.push_back(flat({before, actions_, rewards, observe(*env_), at_goal}));
    CHECK(transition.ends_episode == (++episode_steps_ == kTimeLimit || at_goal));
    if (transition.ends_episode) {
      ++(at_goal ? goals : time_limits);
      ++episodes_;
      episode_steps_ = 0;
      env_->reset(rng_);
    }
    CHECK(clock.steps == std::ssize(real_) && clock.episodes == episodes_);

    replay_.store(transition);
    if (clock.steps % 17 != 0) return;
    const Tape::Scope scope(work_.tape);
    const Batch stored = replay_.recent(work_.tape, 0, replay_.size());
    for (int age = 0; age < replay_.size(); ++age) CHECK(row_of(stored, age) == real_.rbegin()[age]);
  }

  Var best_actions(int, const Vars& o) const override { return work_.tape.zeros(o[0].rows(), kActions); }
  void policy_state(Archive&) override {}
  void state(Archive&) override {}

  int goals = 0, time_limits = 0;

 private:
  Workspace& work_;
  std::unique_ptr<Env> env_;
  Rng rng_;
  Replay replay_;
  Floats actions_ = Floats(work_.spaces.agents * kActions);
  std::vector<Floats> real_;
  int episodes_ = 0, episode_steps_ = 0;
};

TEST(every_stored_transition_is_one_real_step) {
  for (const Task& task : tasks()) {
    const Context context(task.name);
    const std::unique_ptr<Env> env = make_env(task.name);
    const LoopSettings loop = {
        .steps = 170, .episode_length = kTimeLimit, .eval_every = 23, .eval_episodes = 2};
    Training training(*env, loop, Rng(5), 5,
                      [&](Workspace& work) { return std::make_unique<Shadow>(*env, work); });
    while (!training.finished()) training.step();
    const auto& shadow = dynamic_cast<const Shadow&>(training.learner());
    CHECK(shadow.time_limits > 1 && (shadow.goals > 1 || !env->spaces().discrete));
    CHECK(training.steps() == 170 && split_lines(training.curve()).size() == 2 + 170 / 23);
    training.close();
    CHECK(split_lines(training.curve()).back().starts_with("170,") &&
          training.returns().size() == 2 + 170 / 23);
  }
}

std::string policy_of(Run& run) {
  return state_bytes([&](Archive& archive) { run.training().learner().policy_state(archive); });
}

const std::string kSmall =
    "--env navigation --algo maddpg --width 6 --batch 4 --episode-length 5 --eval-every 20";

TEST(the_best_policy_is_that_of_the_best_evaluation) {
  Run whole(run_settings(kSmall + " --steps 200"));
  whole.finish();
  const std::vector<float>& returns = whole.training().returns();
  const std::int64_t step = 20 * (std::max_element(returns.begin(), returns.end()) - returns.begin());
  CHECK(whole.training().best().step == step && step < 200);
  Run until_then(run_settings(kSmall + " --steps " + to_text(step)));
  until_then.finish();
  CHECK(whole.training().best().policy == policy_of(until_then) && policy_of(whole) != policy_of(until_then));
}

TEST(a_checkpoint_outlives_one_more_logged_column) {
  const RunSettings plain = run_settings(kSmall + " --steps 100");
  RunSettings logging = plain;
  logging.recipe.make = [&](Workspace& work) {
    work.log.column("extra");
    return plain.recipe.make(work);
  };
  Run before(plain), resumed(logging), unbroken(logging);
  while (before.team_steps() < 50) before.step();
  load_state_bytes(state_bytes([&](Archive& a) { a(before); }), [&](Archive& a) { a(resumed); });
  resumed.finish();
  unbroken.finish();
  CHECK(split_lines(resumed.training().curve())[0].ends_with(",extra"));
  CHECK(resumed.training().curve() == unbroken.training().curve() &&
        policy_of(resumed) == policy_of(unbroken));
}

std::string value_in(const Method& method, const std::string& line, const std::string& name) {
  const Catalogue own = {tasks(), {method}, catalogue().protocols};
  return RunSettings::read_all(flags(line + " --algo " + method.name), own).find(name)->value;
}

TEST(a_copy_or_a_variant_of_a_method_keeps_its_protocol_defaults) {
  Method copy = kDdma;
  copy.name = "mine";
  const std::string tuned = "--env navigation --protocol tuned";
  CHECK(value_in(copy, tuned, "twin-reward") == "assigned" && value_in(copy, tuned, "alpha-start") == "3.5");
  const Method variant = kDdmaE.variant("mine", "Mine", "", {"gamma = 0.5", "steps = 7"});
  CHECK(value_in(variant, tuned, "pretrain-steps") == "8000" && value_in(variant, tuned, "focus") == "off");
  CHECK(value_in(variant, tuned, "gamma") == "0.5" && value_in(variant, tuned, "steps") == "7");
}

TEST(tuned_twins_start_anywhere_and_train_longer_on_any_map_but_the_papers) {
  const std::string tuned = "--env corridor --protocol tuned", far = " --grid 0..........A/1..........B";
  CHECK(value_in(kDdma, tuned, "twin-start") == "own" && value_in(kDdma, tuned, "pretrain-steps") == "50000");
  CHECK(value_in(kDdma, tuned + far, "twin-start") == "anywhere" &&
        value_in(kDdma, tuned + far, "pretrain-steps") == "110000");
  CHECK(value_in(kDdma, tuned, "epsilon-end") == "0.01" &&
        value_in(kDdma, tuned + far, "epsilon-end") == "0.1");
  CHECK(value_in(kDdma, tuned, "entropy-bonus") == "0" &&
        value_in(kDdma, tuned + far, "entropy-bonus") == "0.2");
  CHECK(value_in(kDdma, "--env corridor" + far, "twin-start") == "own");
}

TEST(a_pretraining_is_shared_by_the_ablations_and_no_further) {
  const auto identity = [](const std::string& line) {
    return run_settings("--env corridor " + line).pretraining_identity();
  };
  const std::string ddma = identity("--algo ddma");
  for (const char* same : {"ddma-e", "ddma-n", "ddma --focus oracle --steps 5 --eval-every 1"}) {
    CHECK(identity(std::string("--algo ") + same) == ddma);
  }
  for (const char* other :
       {"--seed 2", "--tau 0.5", "--width 8", "--twin-start anywhere", "--train-episode-length 9"}) {
    CHECK(identity(std::string("--algo ddma ") + other) != ddma);
  }
  Catalogue own = catalogue();
  own.methods[0].actor.make = make_mlp;
  CHECK(RunSettings::read_all(flags("--env corridor --algo ddma"), own).pretraining_identity() != ddma);
  CHECK(identity("--algo vdn").empty());
}

TEST(every_default_of_a_protocol_reaches_some_run) {
  for (const Protocol& protocol : catalogue().protocols) {
    const std::vector<RunSettings> pairs =
        every_pair_of_either_actions(catalogue(), flags("--protocol " + protocol.name));
    for (const Protocol::Defaults& some : protocol.defaults) {
      const Options lines = Options::from_lines(some.lines, "");
      for (const auto& given : lines.given()) {
        const Context context(protocol.name + ": " + given.first);
        CHECK(std::any_of(pairs.begin(), pairs.end(), [&](const RunSettings& s) {
          return s.find(given.first) != nullptr &&
                 (some.tasks.empty() || contains(s.task->families(), some.tasks)) &&
                 (some.methods.empty() || some.methods == s.method->family);
        }));
      }
    }
  }
}

}  // namespace
}  // namespace ddma::test
