#include "experiments/bench.h"

#include <chrono>
#include <map>

#include "experiments/requests.h"

namespace ddma {
namespace {

template <class Work>
double time_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

struct Rate {
  double steps_per_second, flops;
};

// Whole detector periods are timed where there are any, so that the fits count in proportion.
Rate measure(Run& run, double seconds) {
  const RunSettings& settings = run.settings();
  const auto& ddma = settings.learner.ddma;
  const int period =
      ddma && ddma->focus && !settings.spaces.discrete ? ddma->focus->every : settings.loop.eval_every;
  double spent = 0;
  while (spent < seconds && !run.finished()) {
    spent += time_of([&] {
      for (int i = 0; i < period; ++i) run.step();
    });
  }
  return {static_cast<double>(run.team_steps()) / spent, 2 * run.training().dense_work() / spent};
}

}  // namespace

double measure_peak_flops(double seconds) {
  constexpr int kChains = 12, kRounds = 100'000;
  double best = 0;
  for (double spent = 0; spent < seconds;) {
    volatile float unknown = 0.5F;  // so the loop is neither worked out nor dropped
    const double time = time_of([&] {
      const simd::Vec x = simd::splat(unknown);
      simd::Vec chains[kChains];
      for (simd::Vec& chain : chains) chain = simd::splat(unknown);
      for (int round = 0; round < kRounds; ++round) {
#pragma GCC unroll 12
        for (simd::Vec& chain : chains) chain = simd::fma(chain, x, x);
      }
      for (const simd::Vec& chain : chains) unknown = chain[0] + chain[simd::kLanes - 1];
    });
    best = std::max(best, 2.0 * kChains * kRounds * simd::kLanes / time);
    spent += time;
  }
  return best;
}

Benchmark run_benchmark(double seconds) {
  Benchmark result = {
      measure_peak_flops(0.3), {{"env", "algo", "steps_per_s", "gflop_per_s", "share_of_peak"}}, 0};
  std::map<std::pair<const Task*, const Method*>, Rate> rates;
  std::map<const Task*, double> pretraining_seconds;
  std::map<const Task*, std::optional<Experts>> experts;  // DDMA passes them on to its ablations
  for (const RunSettings& settings : every_pair({})) {
    Run run(settings, settings.pretraining ? std::move(experts[settings.task]) : std::nullopt);
    pretraining_seconds[settings.task] += time_of([&] {
      while (run.pretraining()) run.step();
    });
    const Rate rate = rates[{settings.task, settings.method}] = measure(run, seconds);
    if (settings.pretraining) experts[settings.task] = std::move(run.experts());
    result.table.push_back({settings.task->name, settings.method->name, fixed(rate.steps_per_second, 0),
                            fixed(rate.flops / 1e9, 1), fixed(rate.flops / result.peak_flops, 2)});
  }
  for (const Job& job : plan_reproduction({}, {}, {}).jobs("")) {
    const RunSettings& s = job.settings;
    result.paper_core_seconds +=
        static_cast<double>(s.loop.steps) / rates[{s.task, s.method}].steps_per_second;
    if (s.pretraining) result.paper_core_seconds += pretraining_seconds[s.task];
  }
  return result;
}

}  // namespace ddma
