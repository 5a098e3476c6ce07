// "For each agent", on several threads where that is quicker, and to the same bits as a plain loop.
#pragma once

#include <exception>

#include "algos/learner.h"

namespace ddma {

// Keep one for each loop, as it learns how long that loop takes and how much noise it draws.
class EachAgent {
 public:
  explicit EachAgent(Workspace& work) : EachAgent(work, work.spaces.agents) {}

  // For parts of a rule other than its agents.
  EachAgent(Workspace& work, int count) : work_(work), count_(count) {}

  // Calls first(i) and then each of later(i), for every agent i. No two agents may change the same thing, and
  // each call must draw as much noise as it did the last time. What a call leaves on the tape lasts until the
  // next loop.
  template <class... Stages>
  void operator()(const Stages&... stages) {
    const auto call = [&](int agent, int stage) { ((stage-- == 0 ? void(stages(agent)) : void()), ...); };
    const auto erased = [](const void* it, int agent, int stage) {
      (*static_cast<decltype(&call)>(it))(agent, stage);
    };
    run({sizeof...(Stages), &call, erased});
  }

 private:
  struct Body {
    int stages;
    const void* stage_list;
    void (*call)(const void* stage_list, int agent, int stage);
  };

  // One stage of one agent.
  struct Piece {
    std::uint64_t noise_before = 0;  // how far the pieces before it move the noise stream
    std::atomic<bool> taken = false, done = false;
    std::exception_ptr error;
  };

  void run(const Body& body);
  void run_in_order(const Body& body);
  void run_shared(const Body& body);
  void take(const Body& body, int k, Rng& noise);

  Workspace& work_;
  int count_;
  std::deque<Piece> pieces_;  // in the plain loop's order, and one more for its end
  double seconds_in_order_ = 0, seconds_saved_ = 0;
  int rest_ = 1, next_rest_ = 2;  // loops to run in order before threads are tried again
};

}  // namespace ddma
