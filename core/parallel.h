#pragma once

#include <atomic>
#include <cstddef>
#include <future>
#include <vector>

namespace ddma {

// Calls work(0), ..., work(count − 1), starting them in that order on up to `threads` threads. Once all have
// ended, rethrows an exception that one of them threw.
template <class Work>
void for_each_parallel(std::size_t count, int threads, const Work& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers;
  for (std::size_t t = 0; t < std::min<std::size_t>(count, threads); ++t) {
    workers.push_back(std::async(std::launch::async, [&] {
      for (std::size_t i = next++; i < count; i = next++) work(i);
    }));
  }
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace ddma
