// Leaving long work when a stop signal has come.
#pragma once

#include "core/stopwatch.h"
#include "core/system.h"

namespace ddma {

// Not a std::exception, as it is no failure.
struct Stopped {
  bool state_is_whole;  // whether a checkpoint may still be saved
};

// For work that changes no state, such as an evaluation.
inline void stop_if_asked() {
  if (stop_signal() != 0) throw Stopped{true};
}

// For work that does. It has some seconds to finish, and is then given up.
inline void abandon_if_overdue() {
  if (stop_signal() == 0) return;
  static const Stopwatch waited;
  if (waited.seconds() > 3) throw Stopped{false};
}

}  // namespace ddma
