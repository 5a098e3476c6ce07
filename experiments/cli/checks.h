// The outcome of `smoke` or `verify`, for the terminal and for a CI server.
#pragma once

#include "core/options.h"

namespace ddma {

struct Check {
  std::string name;
  bool passed;
  std::string detail;
};

class Checker {
 public:
  explicit Checker(Options& flags);

  // Throws UsageError if the outcome could not be written.
  void require_room() const;

  // Returns the exit code.
  int conclude(const std::string& suite, const std::vector<Check>& checks) const;

  int jobs;

 private:
  std::string junit_;
};

}  // namespace ddma
