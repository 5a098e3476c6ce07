#include "algos/ddma/auroc.h"

#include <algorithm>

#include "nn/distinct_rows.h"

namespace ddma {

std::optional<float> auroc(std::span<ScoredRows> rows) {
  std::sort(rows.begin(), rows.end(),
            [](const ScoredRows& a, const ScoredRows& b) { return a.score < b.score; });
  double wins = 0, positives = 0, negatives = 0;
  for (std::size_t r = 0; r < rows.size();) {
    ScoredRows tied = rows[r];
    while (++r < rows.size() && rows[r].score == tied.score) {
      tied.positives += rows[r].positives;
      tied.negatives += rows[r].negatives;
    }
    wins += tied.positives * (negatives + tied.negatives / 2);
    positives += tied.positives;
    negatives += tied.negatives;
  }
  if (positives == 0 || negatives == 0) return std::nullopt;
  return static_cast<float>(wins / positives / negatives);
}

std::optional<float> auroc(const Detector& detector, Var observations, const Env& task, int i) {
  const Tape::Scope scope(observations.tape());
  const DistinctRows distinct = merge_equal_rows({observations});
  const Var o = distinct.inputs[0], p = detector({o});
  const std::span rows(o.tape().arena().allocate<ScoredRows>(o.rows()), o.rows());
  for (int r = 0; r < o.rows(); ++r) rows[r] = {p(r, 0), 0, 0};
  for (const int r : distinct.index) ++rows[r].negatives;
  for (int r = 0; r < o.rows(); ++r) {
    if (task.in_conflict(i, o.row(r))) std::swap(rows[r].positives, rows[r].negatives);
  }
  return auroc(rows);
}

}  // namespace ddma
