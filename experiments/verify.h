// Checking published curves against this build.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ddma {

struct Verification {
  std::string run;
  bool matches;
  std::string detail;  // how far it matched, or the first difference
};

// Retrains the first `steps` of each run in a folder's learning-curve figures, and compares every value's
// digits with the figure's. Without `steps`, each run goes as far as about half a second of arithmetic
// allows.
std::vector<Verification> verify(const std::filesystem::path& folder, std::optional<std::int64_t> steps,
                                 int threads);

}  // namespace ddma
