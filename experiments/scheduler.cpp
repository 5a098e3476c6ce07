#include "experiments/scheduler.h"

#include <algorithm>
#include <mutex>
#include <numeric>

#include "core/errors.h"
#include "core/parallel.h"
#include "core/system.h"
#include "experiments/bench.h"
#include "experiments/footprint.h"
#include "experiments/progress.h"

namespace ddma {
namespace {

constexpr double kUsualShareOfPeak = 0.8;

std::string gigabytes(double bytes) { return fixed(bytes / 1e9, 1) + " GB"; }

// How many of the largest jobs fit in memory together, up to the number wanted.
int threads_that_fit(const std::vector<Job>& jobs, int requested) {
  const double available = 0.9 * usable_memory();
  std::vector<double> needs;
  for (const Job& job : jobs) {
    if (needs.emplace_back(estimate_footprint(job.settings).bytes) <= available) continue;
    throw UsageError(job.settings.title() + ", needs about " + gigabytes(needs.back()) +
                     " of memory, and there is " + gigabytes(available) +
                     "; lower --replay-size, --batch, --width or --agents");
  }
  std::sort(needs.rbegin(), needs.rend());
  std::partial_sum(needs.begin(), needs.end(), needs.begin());
  const auto fitting = std::upper_bound(needs.begin(), needs.end(), available) - needs.begin();
  const auto wanted = std::min<std::ptrdiff_t>(requested > 0 ? requested : usable_cores(), std::ssize(jobs));
  if (requested > 0 && wanted > fitting) {
    throw UsageError("--jobs " + to_text(requested) + " needs about " + gigabytes(needs[wanted - 1]) +
                     " of memory, and there is " + gigabytes(available) + "; use --jobs " + to_text(fitting));
  }
  return static_cast<int>(std::min(wanted, fitting));
}

}  // namespace

SchedulerSettings SchedulerSettings::read(Options& from) {
  return {from.integer("jobs", 0, {1, 4096}, "runs at a time; by default, every core that the memory allows"),
          from.real("checkpoint-every", 60, {0, 1e6F}, "seconds between a run's checkpoints")};
}

Scheduler::Scheduler(const std::vector<Job>& jobs, const SchedulerSettings& settings)
    : checkpoint_seconds_(settings.checkpoint_seconds) {
  threads_that_fit(jobs, 0);  // before any stored policy is loaded
  std::copy_if(jobs.begin(), jobs.end(), std::back_inserter(pending_), std::not_fn(is_finished));
  pending_ = longest_first(pending_);
  already_done_ = jobs.size() - pending_.size();
  threads_ = threads_that_fit(pending_, settings.threads);
}

int Scheduler::run(const std::function<void(const Job&)>& finished) const {
  if (pending_.empty()) return 0;
  std::vector<double> costs;
  for (const Job& job : pending_) costs.push_back(estimate_footprint(job.settings).flops);
  const double flops = std::max(costs[0], std::accumulate(costs.begin(), costs.end(), 0.0) / threads_);
  const double projected = flops / (kUsualShareOfPeak * measure_peak_flops(0.004));
  Progress progress(costs, projected);
  progress.say("Training " + to_text(pending_.size()) + " run(s), " + to_text(threads_) + " at a time" +
               (already_done_ > 0 ? "; " + to_text(already_done_) + " already done" : "") +
               ". Projected time: about " + duration_text(projected) + ".");
  catch_stop_signals();
  std::atomic<int> failures = 0;
  std::mutex one_at_a_time;
  for_each_parallel(pending_.size(), threads_, [&](std::size_t i) {
    if (stop_signal() != 0) return;
    const JobHooks hooks = {checkpoint_seconds_, [&](double share) { progress.update(i, share); },
                            [&](const std::string& warning) { progress.say("warning: " + warning); }};
    try {
      if (!train(pending_[i], hooks)) return;
      const std::lock_guard lock(one_at_a_time);
      finished(pending_[i]);
    } catch (const std::exception& error) {
      ++failures;
      progress.say(std::string("ddma: ") + error.what());
    }
    progress.finish(i);
  });
  return failures;
}

}  // namespace ddma
