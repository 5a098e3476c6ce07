#include "experiments/batch/progress.h"

#include <algorithm>
#include <iostream>
#include <numeric>

#include "core/system.h"
#include "core/text.h"

namespace ddma {
namespace {

constexpr const char* kClearLine = "\r\033[K";
constexpr double kNotStarted = -1;

}  // namespace

Progress::Progress(std::vector<double> costs, double projected_seconds)
    : costs_(std::move(costs)),
      shares_(costs_.size(), kNotStarted),
      total_(std::accumulate(costs_.begin(), costs_.end(), 1.0)),
      projected_seconds_(projected_seconds),
      terminal_(stderr_is_terminal()) {}

Progress::~Progress() {
  if (terminal_) std::cerr << kClearLine;
}

void Progress::update(std::size_t job, double share, const std::vector<float>& returns) {
  const std::lock_guard lock(mutex_);
  if (shares_[job] == kNotStarted) resumed_ += share * costs_[job];
  done_ += (share - std::max(shares_[job], 0.0)) * costs_[job];
  shares_[job] = share;
  if (since_start_.seconds() - shown_at_ >= (terminal_ ? 0.2 : std::clamp(shown_at_ / 4, 5.0, 300.0))) {
    show(returns);
  }
}

void Progress::finish(std::size_t job) {
  update(job, 1, {});
  const std::lock_guard lock(mutex_);
  ++finished_;
}

void Progress::say(const std::string& line) {
  const std::lock_guard lock(mutex_);
  std::cerr << (terminal_ ? kClearLine : "") + line + "\n";
}

void Progress::show(const std::vector<float>& returns) {
  constexpr int kBarWidth = 10;
  shown_at_ = since_start_.seconds();
  const double share = done_ / total_, fresh = (done_ - resumed_) / total_;
  const double left = (1 - share) * (fresh > 0.02 ? shown_at_ / fresh : projected_seconds_);
  const std::string status = fixed(100 * share, 0) + "%, " + to_text(finished_) + " of " +
                             to_text(costs_.size()) + " runs, " + duration_text(left) + " left" +
                             (returns.empty() ? "" : ", latest return " + fixed(returns.back(), 1));
  const int filled = std::clamp(static_cast<int>(share * kBarWidth), 0, kBarWidth);
  const std::string bar = "[" + std::string(filled, '#').append(kBarWidth - filled, '.') + "] ";
  std::cerr << (terminal_ ? kClearLine + bar + status : status + "\n");
}

}  // namespace ddma
