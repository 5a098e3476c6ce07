// Progress on stderr: a bar on a terminal, and occasional plain lines in a log. Safe from any thread.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "core/stopwatch.h"

namespace ddma {

class Progress {
 public:
  // `costs` weighs each job. Until there is a pace to go by, the time left comes from `projected_seconds`.
  Progress(std::vector<double> costs, double projected_seconds);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  // A job's first share is what an earlier process had done, and does not count toward the pace.
  void update(std::size_t job, double share, const std::vector<float>& returns);
  void finish(std::size_t job);
  void say(const std::string& line);

 private:
  void show(const std::vector<float>& returns);

  std::mutex mutex_;
  std::vector<double> costs_, shares_;
  double total_ = 0, done_ = 0, resumed_ = 0, projected_seconds_, shown_at_ = 0;
  std::size_t finished_ = 0;
  bool terminal_;
  Stopwatch since_start_;
};

}  // namespace ddma
