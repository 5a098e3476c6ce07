// The reference values are outputs of the authors' released code. They are kept outside the project.
#pragma once

#include <cstdlib>

#include "core/files.h"
#include "core/text.h"
#include "tests/check.h"

namespace ddma::test {

// Skips the case if DDMA_REFERENCE_DIR is unset.
inline Strings reference_lines(const std::string& name) {
  const char* const folder = std::getenv("DDMA_REFERENCE_DIR");
  if (folder == nullptr || *folder == '\0') skip("DDMA_REFERENCE_DIR is not set");
  std::ifstream in = open_for_reading(std::filesystem::path(folder) / name);
  Strings lines;
  for (std::string line; std::getline(in, line);) {
    if (!trim(line).empty()) lines.push_back(trim(line));
  }
  CHECK(lines.size() > 1);
  return lines;
}

}  // namespace ddma::test
