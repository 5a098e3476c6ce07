#include "experiments/progress.h"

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

double Progress::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Progress::update(std::size_t job, double share) {
  const std::lock_guard lock(mutex_);
  if (shares_[job] == kNotStarted) resumed_ += share * costs_[job];
  done_ += (share - std::max(shares_[job], 0.0)) * costs_[job];
  shares_[job] = share;
  if (seconds() - shown_at_ >= (terminal_ ? 0.2 : std::clamp(shown_at_ / 4, 15.0, 300.0))) show();
}

void Progress::finish(std::size_t job) {
  update(job, 1);
  const std::lock_guard lock(mutex_);
  ++finished_;
}

void Progress::say(const std::string& line) {
  const std::lock_guard lock(mutex_);
  std::cerr << (terminal_ ? kClearLine : "") + line + "\n";
}

void Progress::show() {
  constexpr int kBarWidth = 24;
  shown_at_ = seconds();
  const double share = done_ / total_, fresh = (done_ - resumed_) / total_;
  const double left = (1 - share) * (fresh > 0.02 ? shown_at_ / fresh : projected_seconds_);
  const std::string status = fixed(100 * share, 0) + "%, " + to_text(finished_) + " of " +
                             to_text(costs_.size()) + " runs done, about " + duration_text(left) + " left";
  const int filled = std::clamp(static_cast<int>(share * kBarWidth), 0, kBarWidth);
  const std::string bar = "[" + std::string(filled, '#').append(kBarWidth - filled, '.') + "] ";
  std::cerr << (terminal_ ? kClearLine + bar + status : status + "\n");
}

}  // namespace ddma
