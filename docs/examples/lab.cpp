// The two methods of the lab (docs/lab.md). Do exercises 6 and 7 before reading on.
#include "experiments/cli/cli.h"
#include "experiments/paper/paper.h"

namespace {

using namespace ddma;

// Exercise 6: every step is stored as if it had reached a goal.
struct Mystery : Maddpg {
  using Maddpg::Maddpg;

  void learn(const Transition& transition, const Clock& clock) override {
    Transition stored = transition;
    stored.terminal = true;
    Maddpg::learn(stored, clock);
  }
};

// Exercise 7: every agent learns from the team's mean reward.
struct Sharing : Maddpg {
  using Maddpg::Maddpg;

  void learn(const Transition& transition, const Clock& clock) override {
    const float total = std::accumulate(transition.rewards.begin(), transition.rewards.end(), 0.0F);
    const std::vector<float> means(work_.spaces.agents, total / static_cast<float>(work_.spaces.agents));
    Transition shared = transition;
    shared.rewards = means;
    Maddpg::learn(shared, clock);
  }
};

}  // namespace

int main(int argc, char** argv) {
  Method mystery = kMaddpg.variant("mystery", "Mystery", "MADDPG with one bug");
  mystery.rule = read_rule<Mystery>;
  Method sharing = kMaddpg.variant("sharing", "Sharing", "MADDPG on the team's mean reward");
  sharing.rule = read_rule<Sharing>;
  return run_command_line({{kNavigation, kDefense}, {kMaddpg, mystery, sharing}, {kPaper, kTuned}}, argc,
                          argv);
}
