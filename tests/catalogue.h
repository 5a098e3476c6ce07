// The paper's rows, for tests that make runs without the command line.
#pragma once

#include "algos/methods.h"
#include "experiments/paper/protocols.h"
#include "tests/helpers.h"

namespace ddma::test {

inline const Catalogue& catalogue() {
  static const Catalogue all = {tasks(),
                                {kDdma, kDdmaE, kDdmaN, kMapg, kVdn, kQmix, kMaddpg, kMaac, kG2anet,
                                 kNoisyMaddpg, kIddpg, kIql, kIppo, kMappo},
                                {kPaper, kReleased, kTuned}};
  return all;
}

// From "--env corridor --algo vdn".
inline RunSettings run_settings(const std::string& line) {
  return RunSettings::read_all(flags(line), catalogue());
}

}  // namespace ddma::test
