// Tiny runs of every method on every task it fits, whose final states are compared with recorded hashes.
#pragma once

#include <string>
#include <vector>

#include "core/text.h"

namespace ddma {

struct SmokeResult {
  std::string name;  // "<task>/<method>"
  std::string hash;
  std::string recorded;  // empty if there is none
};

// Runs the named cases, or all.
std::vector<SmokeResult> run_smoke(const Strings& names, int threads);

// The text of smoke_hashes.inc for the results of all cases.
std::string smoke_record(const std::vector<SmokeResult>& results);

}  // namespace ddma
