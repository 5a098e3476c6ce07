#include "experiments/protocols.h"

namespace ddma {
namespace {

constexpr Protocol kProtocols[] = {
    {"paper", "the paper's equations, with gaps filled from its appendix and code"},
    {"released", "as the authors' released code does where it departs from the paper"},
    {"tuned", "a few changed settings under which the methods solve the tasks, in 250,000 steps"},
};

struct Bundle {
  const char* protocol;
  const char* tasks;    // names with spaces between, or "" for all
  const char* methods;  // the same
  const char* settings;
};

constexpr const char* kDdmaFamily = "ddma ddma-e ddma-n";
constexpr const char* kParticles = "navigation predator-prey defense";

// Where two rows give one setting, the first stands.
constexpr Bundle kBundles[] = {
    {"released", "", kDdmaFamily,
     "width = 64 \n targets = random \n focus-gain = doubled \n focus-clock = episode"},
    {"released", "", "", "time-limit = terminal \n self-touch = true"},
    {"released", "", "maddpg", "epsilon-decay = 1M \n sigma-decay = 1M"},
    {"tuned", "", "", "steps = 250k"},
    {"tuned", kParticles, "", "train-episode-length = 25 \n gamma = 0.85 \n action-penalty = 0.01"},
    {"tuned", kParticles, "", "sigma-start = 0.4 \n sigma-end = 0.2"},
    {"tuned", "navigation", kDdmaFamily,
     "twin-reward = assigned \n pretrain-steps = 8k"},  // for each of 3 twins
    {"tuned", kParticles, kDdmaFamily, "pretrain-steps = 24k \n alpha-start = 3.5"},
    {"tuned", "corridor", "", "gamma = 0.95"},
    {"tuned", "corridor", kDdmaFamily, "epsilon-start = 0.2 \n pretrain-epsilon-start = 1"},
    {"tuned", "corridor", kDdmaFamily, "actor-rate = 4e-5 \n pretrain-actor-rate = 1e-4"},
};

bool covers(const std::string& list, const std::string& name) {
  return list.empty() || contains(split(list, ' '), name);
}

}  // namespace

std::span<const Protocol> protocols() { return kProtocols; }

void suggest_protocol(const std::string& protocol, const std::string& task, const std::string& method,
                      Options& options) {
  for (const Bundle& bundle : kBundles) {
    if (bundle.protocol == protocol && covers(bundle.tasks, task) && covers(bundle.methods, method)) {
      options.suggest_lines(bundle.settings);
    }
  }
}

}  // namespace ddma
