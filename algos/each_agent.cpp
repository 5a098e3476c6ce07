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

// Each thread has its own stretch of the pieces, so that their weights stay in its cache, and then takes what
// the others have left. It goes stage by stage and from the far end, where the next thread will need its
// results.
void EachAgent::run_shared(const Body& body) {
  work_.crew.grow_to(std::min(work_.threads, count_));
  work_.benches.resize(work_.crew.size());
  for (Piece& piece : pieces_) piece.taken = piece.done = false;
  const int pieces = count_ * body.stages, members = work_.crew.size();
  work_.crew.run([&](int member) {
    Workspace::Bench& bench = work_.benches[member];
    const Tape::StandIn stand_in(bench.tape);
    const auto take_all = [&](int first, int end) {
      for (int stage = 0; stage < body.stages; ++stage) {
        for (int k = end - 1; k >= first; --k) {
          if (k % body.stages == stage) take(body, k, bench.noise);
        }
      }
    };
    take_all(pieces * member / members, pieces * (member + 1) / members);
    take_all(0, pieces);
  });
  for (const Piece& piece : pieces_) {
    if (piece.error) std::rethrow_exception(piece.error);
  }
  work_.noise_rng = work_.noise_rng.advanced(pieces_.back().noise_before);
}

// Does piece k, after the agent's earlier stages, unless another thread has it.
void EachAgent::take(const Body& body, int k, Rng& noise) {
  if (pieces_[k].taken.exchange(true)) return;
  const int stage = k % body.stages;
  try {
    if (stage > 0) {
      take(body, k - 1, noise);
      yield_until([&] { return pieces_[k - 1].done.load(); });
      if (pieces_[k - 1].error) std::rethrow_exception(pieces_[k - 1].error);
    }
    noise = work_.noise_rng.advanced(pieces_[k].noise_before);
    body.call(body.stage_list, k / body.stages, stage);
    if (noise.distance_from(work_.noise_rng) != pieces_[k + 1].noise_before) {
      throw std::logic_error("a network draws a varying amount of noise; give --threads 1");
    }
  } catch (...) {
    pieces_[k].error = std::current_exception();
  }
  pieces_[k].done = true;
}

}  // namespace ddma
