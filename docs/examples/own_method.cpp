// A method of your own: MADDPG with a bonus for novelty, by random network distillation (Burda et al.).
//
//   build/examples/own_method sweep --env navigation --algo maddpg,maddpg-rnd --rnd-weight 0.1,1 --quick
#include "experiments/cli/cli.h"
#include "experiments/paper/paper.h"

namespace {

using namespace ddma;

class MaddpgRnd : public Maddpg {
 public:
  // MADDPG's settings, and one more.
  struct Settings : Maddpg::Settings {
    Settings(const Method& method, const Spaces& spaces, Options& from)
        : Maddpg::Settings(method, spaces, from),
          weight(from.real("rnd-weight", 1, {0, 100}, "weight of the novelty bonus")) {}

    float weight;
  };

  MaddpgRnd(const Settings& settings, Workspace& work) : Maddpg(settings, work), weight_(settings.weight) {}

  // Every agent's reward gains w ‖f(s') − g(s')‖² / n. f is fixed, and g learns to match it where it has
  // been.
  void learn(const Transition& transition, const Clock& clock) override {
    const float novelty = adam_.minimize(work_.tape, [&] {
      const Vars s = {work_.tape.constant(transition.next_observations)};
      const Var goal = (*f_)(s);
      return mean_square((*g_)(s)-goal);
    });
    work_.log.add(bonus_, weight_ * novelty);

    for (std::size_t i = 0; i < rewards_.size(); ++i) rewards_[i] = transition.rewards[i] + weight_ * novelty;
    Transition rewarded = transition;
    rewarded.rewards = rewards_;
    Maddpg::learn(rewarded, clock);
  }

  // f never changes, and the seed gives it back.
  void state(Archive& archive) override {
    Maddpg::state(archive);
    archive(g_->weights, adam_);
  }

 private:
  NetworkPtr make_embedding() {
    const int inputs = work_.spaces.agents * work_.spaces.observation();
    return make_mlp({.inputs = {inputs}, .outputs = 16, .width = 32, .depth = 2}, work_.weights_rng);
  }

  float weight_;
  NetworkPtr f_ = make_embedding(), g_ = make_embedding();
  Adam adam_{{&g_->weights}, 1e-3F};
  std::vector<float> rewards_ = std::vector<float>(work_.spaces.agents);
  Log::Column bonus_ = work_.log.column("rnd_bonus");
};

}  // namespace

int main(int argc, char** argv) {
  Method rnd = kMaddpg.variant("maddpg-rnd", "MADDPG-RND", "MADDPG with a random-network bonus");
  rnd.rule = read_rule<MaddpgRnd>;
  const Program program = {.tasks = {kCorridor, kNavigation, kPredatorPrey, kDefense},
                           .methods = {kDdma, kDdmaE, kDdmaN, kMapg, kVdn, kQmix, kMaddpg, kMaac, kG2anet,
                                       kNoisyMaddpg, kIddpg, kIql, kIppo, kMappo, rnd},
                           .protocols = {kPaper, kReleased, kTuned},
                           .figures = {kFig5a, kFig5b, kFig6a, kFig6b, kFig7a, kFig7b, kFig7c, kFig7d}};
  return run_command_line(program, argc, argv);
}
