#pragma once

#include <stdexcept>

namespace ddma {

// The request cannot be carried out as given. The program exits with 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A method cannot run on a task. The message says what it needs, as in "discrete actions".
struct Misfit : UsageError {
  using UsageError::UsageError;
};

// A stored file is not as it was written.
struct DamagedFile : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Training produced a NaN or an infinity.
struct Diverged : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace ddma
