#include "algos/each_agent.h"

#include <algorithm>

namespace ddma {

// Threads are used while they save time. They do not on small networks or a busy machine, and then rest for
// longer and longer.
void EachAgent::run(const Body& body) {
  constexpr int kLongestRest = 4096, kLoopsOfCredit = 100;
  if (work_.threads == 1 || count_ == 1) return run_in_order(body);
  const Stopwatch watch;
  if (rest_ > 0) {
    --rest_;
    run_in_order(body);
    seconds_in_order_ =
        seconds_in_order_ == 0 ? watch.seconds() : std::min(1.1 * seconds_in_order_, watch.seconds());
    seconds_saved_ = 4 * seconds_in_order_;  // enough to wake the helpers
    return;
  }
  run_shared(body);
  const double most = kLoopsOfCredit * seconds_in_order_;
  seconds_saved_ = std::min(most, seconds_saved_ + seconds_in_order_ - watch.seconds());
  if (seconds_saved_ == most) next_rest_ = 2;
  if (seconds_saved_ < 0) rest_ = next_rest_ = std::min(2 * next_rest_, kLongestRest);
}

void EachAgent::run_in_order(const Body& body) {
  const int count = count_ * body.stages;
  pieces_.resize(count + 1);
  const Rng start = work_.noise_rng;
  for (int k = 0; k < count; ++k) {
    body.call(body.stage_list, k / body.stages, k % body.stages);
    pieces_[k + 1].noise_before = work_.noise_rng.distance_from(start);
  }
}

// Pieces are taken stage by stage, so that three agents keep two threads busy.
void EachAgent::run_shared(const Body& body) {
  work_.crew.grow_to(std::min(work_.threads, count_));
  work_.benches.resize(work_.crew.size());
  for (Piece& piece : pieces_) piece.done = false;
  const Rng start = work_.noise_rng;
  std::atomic<int> next = 0;
  work_.crew.run([&](int member) {
    Workspace::Bench& bench = work_.benches[member];
    const Tape::StandIn stand_in(bench.tape);
    for (int n = next++; n < count_ * body.stages; n = next++) {
      const int agent = n % count_, stage = n / count_, k = agent * body.stages + stage;
      if (stage > 0) yield_until([&] { return pieces_[k - 1].done.load(); });
      try {
        if (stage > 0 && pieces_[k - 1].error) std::rethrow_exception(pieces_[k - 1].error);
        bench.noise = start.advanced(pieces_[k].noise_before);
        body.call(body.stage_list, agent, stage);
        if (bench.noise.distance_from(start) != pieces_[k + 1].noise_before) {
          throw std::logic_error("a network draws a varying amount of noise; give --threads 1");
        }
      } catch (...) {
        pieces_[k].error = std::current_exception();
      }
      pieces_[k].done = true;
    }
  });
  for (const Piece& piece : pieces_) {
    if (piece.error) std::rethrow_exception(piece.error);
  }
  work_.noise_rng = start.advanced(pieces_.back().noise_before);
}

}  // namespace ddma
