// Threads that help with a stream of very short jobs.
#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include "core/stopwatch.h"

namespace ddma {

// Waiting gives the core to anything else that wants it.
template <class Condition>
void yield_until(const Condition& holds) {
  while (!holds()) std::this_thread::yield();
}

class Crew {
 public:
  Crew() = default;
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew() {
    dismissed_ = true;
    announce();
    for (std::thread& helper : helpers_) helper.join();
  }

  // With the caller. A crew only grows.
  int size() const { return static_cast<int>(helpers_.size()) + 1; }
  void grow_to(int threads) {
    while (size() < threads) helpers_.emplace_back([this, member = size()] { serve(member); });
  }

  // Calls job(0), and job(k) on each helper k that turns up before that ends. So a job must share out its own
  // work, and none waits for a helper that has no core. It must not throw.
  template <class Job>
  void run(const Job& job) {
    const Posted posted = {&job, [](const void* it, int member) { (*static_cast<const Job*>(it))(member); }};
    posted_ = &posted;
    announce();
    job(0);
    posted_ = nullptr;
    yield_until([&] { return working_ == 0; });
  }

 private:
  struct Posted {
    const void* job;
    void (*call)(const void* job, int member);
  };

  void announce() {
    ++announcements_;
    announcements_.notify_all();
  }

  // Waking from sleep takes as long as a job, so a helper stays awake over the usual gap between two.
  void serve(int member) {
    constexpr double kAwakeSeconds = 2e-4;
    for (unsigned seen = announcements_; !dismissed_;) {
      const Stopwatch idle;
      yield_until([&] { return announcements_ != seen || idle.seconds() > kAwakeSeconds; });
      announcements_.wait(seen);
      seen = announcements_;
      ++working_;
      if (const Posted* const posted = posted_) posted->call(posted->job, member);
      --working_;
    }
  }

  std::vector<std::thread> helpers_;
  std::atomic<const Posted*> posted_ = nullptr;
  std::atomic<unsigned> announcements_ = 0, working_ = 0;
  std::atomic<bool> dismissed_ = false;
};

}  // namespace ddma
