#include "experiments/batch/scheduler.h"

#include <algorithm>
#include <mutex>
#include <numeric>

#include "core/parallel.h"
#include "core/stopping.h"
#include "core/stopwatch.h"
#include "experiments/batch/progress.h"

namespace ddma {
namespace {

constexpr double kUsualShareOfPeak = 0.8, kWorthOfHelper = 0.6;

std::string gigabytes(double bytes) { return fixed(bytes / 1e9, 1) + " GB"; }

double available_memory() {
  static const double bytes = 0.9 * usable_memory();
  return bytes;
}

// How many of the largest jobs fit in memory together, up to the number wanted.
int jobs_that_fit(const std::vector<Job>& jobs, int requested, int cores) {
  std::vector<double> needs;
  for (const Job& job : jobs) needs.push_back(job.settings.bytes());
  std::sort(needs.rbegin(), needs.rend());
  std::partial_sum(needs.begin(), needs.end(), needs.begin());
  const auto fitting = std::upper_bound(needs.begin(), needs.end(), available_memory()) - needs.begin();
  const auto wanted = std::min<std::ptrdiff_t>(requested > 0 ? requested : cores, std::ssize(jobs));
  if (requested > 0 && wanted > fitting) {
    throw UsageError("--jobs " + to_text(requested) + " needs about " + gigabytes(needs[wanted - 1]) +
                     " of memory, and there is " + gigabytes(available_memory()) + "; use --jobs " +
                     to_text(fitting));
  }
  return static_cast<int>(std::min(wanted, fitting));
}

}  // namespace

double measure_peak_flops(double seconds) {
  constexpr int kChains = 12, kRounds = 100'000;
  double best = 0;
  for (const Stopwatch all; all.seconds() < seconds || best == 0;) {
    volatile float unknown = 0.5F;  // so the loop is neither worked out nor dropped
    const Stopwatch one;
    const simd::Vec x = simd::splat(unknown);
    simd::Vec chains[kChains];
    for (simd::Vec& chain : chains) chain = simd::splat(unknown);
    for (int round = 0; round < kRounds; ++round) {
#pragma GCC unroll 12
      for (simd::Vec& chain : chains) chain = simd::fma(chain, x, x);
    }
    for (const simd::Vec& chain : chains) unknown = chain[0] + chain[simd::kLanes - 1];
    best = std::max(best, 2.0 * kChains * kRounds * simd::kLanes / one.seconds());
  }
  return best;
}

void sort_longest_first(std::vector<Job>& jobs) {
  std::stable_sort(jobs.begin(), jobs.end(),
                   [](const Job& a, const Job& b) { return a.settings.flops() > b.settings.flops(); });
}

void require_memory(const RunSettings& settings) {
  if (settings.bytes() <= available_memory()) return;
  throw UsageError(settings.title() + ", needs about " + gigabytes(settings.bytes()) +
                   " of memory, and there is " + gigabytes(available_memory()) +
                   "; lower --replay-size, --batch, --width or --agents");
}

SchedulerSettings SchedulerSettings::read(Options& from) {
  return {from.integer("jobs", 0, {1, 4096}, "runs at a time; by default, every core that the memory allows"),
          from.integer("threads", 0, {1, 4096}, "cores that the runs share; by default --jobs, or all"),
          from.real("checkpoint-every", 60, {0, 1e6F}, "seconds between a run's checkpoints"),
          from.boolean("keep-state", false, "keep the last checkpoint, for a larger --steps to go on from")};
}

Scheduler::Scheduler(const std::vector<Job>& jobs, const SchedulerSettings& settings,
                     std::size_t done_elsewhere)
    : settings_(settings), done_elsewhere_(done_elsewhere) {
  for (const Job& job : jobs) {
    require_memory(job.settings);
    if (std::optional<Record> record = check_job(job)) {
      done_.emplace_back(job, std::move(*record));
    } else {
      pending_.push_back(job);
    }
  }
  sort_longest_first(pending_);
  if (settings_.threads == 0) settings_.threads = settings.jobs > 0 ? settings.jobs : usable_cores();
  at_a_time_ = jobs_that_fit(pending_, settings.jobs, settings_.threads);
}

int Scheduler::run(const Finished& finished) const {
  for (const auto& [job, record] : done_) finished(job, record);
  if (pending_.empty()) return 0;
  std::vector<double> costs;
  std::map<std::string, std::atomic<const Job*>> pretrained;  // by identity, a job that has finished with it
  for (const Job& job : pending_) {
    const bool is_first = pretrained.try_emplace(job.settings.pretraining_identity(), nullptr).second;
    costs.push_back(job.settings.flops(is_first || std::ssize(costs) < at_a_time_) + 1);
  }
  const int helpers =
      std::clamp(settings_.threads / at_a_time_, 1, pending_[0].settings.recipe.cost.threads) - 1;
  const double flops = std::max(costs[0], std::accumulate(costs.begin(), costs.end(), 0.0) / at_a_time_);
  const double projected =
      flops / (kUsualShareOfPeak * (1 + kWorthOfHelper * helpers) * measure_peak_flops(0.004));
  const std::size_t done = done_.size() + done_elsewhere_;
  Progress progress(costs, projected);
  progress.say("Training " + to_text(pending_.size()) + " run(s), " + to_text(at_a_time_) + " at a time" +
               (done > 0 ? "; " + to_text(done) + " already done" : "") + ". Projected time: about " +
               duration_text(projected) + ".");
  catch_stop_signals();
  std::atomic<int> failures = 0, unfinished = static_cast<int>(pending_.size());
  const auto threads_each = [&] {
    return std::max(1, settings_.threads / std::min<int>(at_a_time_, unfinished));
  };
  std::mutex one_at_a_time;
  for_each_parallel(pending_.size(), at_a_time_, [&](std::size_t i) {
    stop_if_asked();
    const std::string identity = pending_[i].settings.pretraining_identity();
    const JobHooks hooks = {settings_.checkpoint_seconds,
                            settings_.keep_state,
                            [&](double share, const auto& returns) { progress.update(i, share, returns); },
                            [&](const std::string& line) { progress.say(line); },
                            threads_each,
                            pretrained.at(identity)};
    try {
      const Record record = train(pending_[i], hooks);
      if (!identity.empty() && record.has("pretraining")) pretrained.at(identity) = &pending_[i];
      const std::lock_guard lock(one_at_a_time);
      finished(pending_[i], record);
    } catch (const std::exception& error) {
      ++failures;
      progress.say(std::string("ddma: ") + error.what());
    }
    progress.finish(i);
    --unfinished;
  });
  return failures;
}

}  // namespace ddma
