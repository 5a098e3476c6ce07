// The command line, for any program.
#pragma once

#include "experiments/report/figure.h"

namespace ddma {

struct Program {
  std::vector<Task> tasks;
  std::vector<Method> methods;
  std::vector<Protocol> protocols;  // the first is the default
  std::vector<Figure> figures{};
};

// Returns the exit code: 0 done; 1 a run or a check failed; 2 refused; 128 + n stopped by signal n.
int run_command_line(const Program& program, int argc, char** argv);

}  // namespace ddma
