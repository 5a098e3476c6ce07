// The table of contents. A program with a task or a method of your own is this file with one more row.
#include "experiments/cli/cli.h"
#include "experiments/paper/paper.h"

int main(int argc, char** argv) {
  using namespace ddma;
  const Program program = {.tasks = {kCorridor, kNavigation, kPredatorPrey, kDefense},
                           .methods = {kDdma, kDdmaE, kDdmaN, kMapg, kVdn, kQmix, kMaddpg, kMaac, kG2anet,
                                       kNoisyMaddpg, kIddpg, kIql, kIppo, kMappo},
                           .protocols = {kPaper, kReleased, kTuned},
                           .figures = {kFig5a, kFig5b, kFig6a, kFig6b, kFig7a, kFig7b, kFig7c, kFig7d}};
  return run_command_line(program, argc, argv);
}
