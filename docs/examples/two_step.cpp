// The smallest task: the two-step game of the QMIX paper (Rashid et al.), with 2 actions and no twin.
//
//   build/examples/two_step sweep --env two-step --algo vdn,qmix
//   build/examples/two_step        with no command, it prints what each makes of the first choice
//
// The first agent's choice leads to a game that pays 7 for anything, or to one that pays [[0, 1], [1, 8]].
// A sum of utilities cannot represent the second, so VDN settles for 7.
#include <iostream>

#include "experiments/cli/cli.h"
#include "experiments/paper/paper.h"

namespace {

using namespace ddma;

class TwoStep : public Env {
 public:
  Spaces spaces() const override {
    return {.agents = 2, .own = 3, .others = 0, .discrete = true, .episode_length = 2, .actions = 2};
  }
  std::unique_ptr<Env> clone() const override { return std::make_unique<TwoStep>(*this); }
  void reset(Rng& /*rng*/) override { stage_ = kChoice; }

  bool step(std::span<const float> actions, std::span<float> rewards, Rng& /*rng*/) override {
    constexpr float kRiskyPayoff[2][2] = {{0, 1}, {1, 8}};
    const int first = actions[1] > 0 ? 1 : 0, second = actions[3] > 0 ? 1 : 0;
    rewards[0] = rewards[1] = stage_ == kChoice ? 0 : stage_ == kSafe ? 7 : kRiskyPayoff[first][second];
    if (stage_ != kChoice) return true;
    stage_ = first == 0 ? kSafe : kRisky;
    return false;
  }

  // Both see the stage, one-hot.
  void observe(std::span<float> observations) const override {
    for (int k = 0; k < 6; ++k) observations[k] = k % 3 == stage_ ? 1 : 0;
  }

  void state(Archive& archive) override { archive.bounded(stage_, kChoice, kRisky); }

 private:
  static constexpr int kChoice = 0, kSafe = 1, kRisky = 2;
  int stage_ = kChoice;
};

constexpr Task kTwoStep = {
    .name = "two-step",
    .summary = "a safe game or a risky one, which needs both agents",
    .make = [](Options& /*from*/) -> std::unique_ptr<Env> { return std::make_unique<TwoStep>(); },
    .defaults = "steps = 20k \n eval-episodes = 1 \n gamma = 0.99 \n epsilon-start = 1 \n epsilon-end = 1",
    .quick_steps = 5000};

// A run can also be made, and looked into, without the command line.
void print_first_choice(const Catalogue& catalogue, const std::string& method) {
  Run run(
      RunSettings::read_all(Options::from_lines("env = two-step \n algo = " + method, "example"), catalogue));
  run.finish();
  const auto& learner = dynamic_cast<const ValueMixing&>(run.training().learner());
  const float start[] = {1, 0, 0, 1, 0, 0}, safe[] = {1, 0}, risky[] = {0, 1};
  Tape tape;
  const Observations o = Observations::from(tape, run.settings().spaces, start, 1);
  const auto value = [&](std::span<const float> choice) {
    const Var a = tape.constant(choice);
    return fixed(learner.value(o, {a, a})(0, 0), 2);
  };
  std::cout << method << " values the safe game at " << value(safe) << " and the risky one at "
            << value(risky) << " and scores " << run.training().returns().back() << "\n";
}

}  // namespace

int main(int argc, char** argv) {
  const Program program = {
      .tasks = {kTwoStep}, .methods = {kDdma, kMapg, kVdn, kQmix}, .protocols = {kPaper}};
  if (argc > 1) return run_command_line(program, argc, argv);
  for (const char* method : {"vdn", "qmix"}) {
    print_first_choice({program.tasks, program.methods, program.protocols}, method);
  }
}
