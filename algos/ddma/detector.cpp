#include "algos/ddma/detector.h"

#include <algorithm>
#include <array>

#include "core/archive.h"
#include "nn/distinct_rows.h"

namespace ddma {
namespace {

using Classes = std::array<std::span<int>, 2>;  // the rows in each

// label(o) = 1 where D(o) ≥ the threshold. Each class lists its members' places among the distinct rows.
Classes label_rows(const DistinctRows& distinct, std::span<const float> discrepancy, float threshold) {
  const std::size_t n = discrepancy.size();
  const std::span rows(distinct.inputs[0].tape().arena().allocate<int>(n), n);
  std::size_t zeros = 0, ones = 0;
  for (std::size_t r = 0; r < n; ++r) {
    rows[discrepancy[r] >= threshold ? n - ++ones : zeros++] = distinct.index[r];
  }
  return {rows.first(zeros), rows.last(ones)};
}

struct CountedBatch {
  Var rows, counts;
};

// `per_class` draws from each class, with replacement. A row that is drawn again is counted, not repeated.
CountedBatch draw_counted(Var distinct, const Classes& classes, int per_class, Rng& rng) {
  Tape& tape = distinct.tape();
  const std::span times(tape.arena().allocate<std::array<int, 2>>(distinct.rows()), distinct.rows());
  std::fill(times.begin(), times.end(), std::array{0, 0});
  for (int label = 0; label < 2; ++label) {
    const int size = static_cast<int>(classes[label].size());
    for (int n = 0; n < per_class; ++n) ++times[classes[label][rng.below(size)]][label];
  }
  int* const drawn = tape.arena().allocate<int>(distinct.rows());
  int count = 0;
  for (int row = 0; row < distinct.rows(); ++row) {
    drawn[count] = row;
    count += times[row][0] + times[row][1] > 0 ? 1 : 0;
  }
  const Var counts = tape.zeros(count, 2);
  for (int r = 0; r < count; ++r) std::copy_n(times[drawn[r]].begin(), 2, counts.value().row_start(r));
  return {gather_rows(distinct, {drawn, static_cast<std::size_t>(count)}), counts};
}

// The share of the draws whose class has the larger logit.
float accuracy(Var logits, Var counts, int draws) {
  const float right_per_row = mean(row_dot(greedy(logits), counts))(0, 0);
  return right_per_row * static_cast<float>(counts.rows()) / static_cast<float>(draws);
}

}  // namespace

float percentile_of(std::span<float> values, float percent) {
  const double position = static_cast<double>(values.size() - 1) * percent / 100;
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::nth_element(values.begin(), below, values.end());
  if (below + 1 == values.end()) return *below;
  const double above = *std::min_element(below + 1, values.end());
  return static_cast<float>(*below + (above - *below) * (position - std::floor(position)));
}

Var cross_entropy(Var logits, Var counts, int draws) {
  const float entries = static_cast<float>(counts.rows()) * static_cast<float>(counts.cols());
  return -entries / static_cast<float>(draws) * mean(counts * log_softmax(logits));
}

Detector::Detector(const DetectorSettings& settings, int inputs, Rng& rng)
    : settings_(settings),
      network_(make_mlp({{inputs}, 2, settings.width, 2}, rng)),
      adam_({&network_->weights}, settings.rate) {}

Detector::Lesson Detector::label(Var observations, std::span<const float> discrepancy, Rng& rng) const {
  const Var reordered = observations.tape().constant(discrepancy);
  const float threshold = percentile_of(reordered.value().row(0), settings_.percentile);
  const DistinctRows distinct = merge_equal_rows({observations});
  Lesson lesson = {threshold, distinct.inputs[0], label_rows(distinct, discrepancy, threshold), rng};
  if (lesson.has_both_classes()) rng.skip(std::uint64_t{2} * settings_.batch * settings_.steps);
  return lesson;
}

// Eq. 4: L = CrossEntropy(p(o), label(o))
std::optional<float> Detector::fit(Lesson lesson) {
  Tape& tape = lesson.observations.tape();
  const int draws = 2 * settings_.batch;
  for (int step = 1; lesson.has_both_classes(); ++step) {
    const Tape::Scope scope(tape);
    const CountedBatch b = draw_counted(lesson.observations, lesson.classes, settings_.batch, lesson.draws);
    adam_.minimize(tape, [&] { return cross_entropy((*network_)({b.rows}), b.counts, draws); });
    if (step == settings_.steps) return accuracy((*network_)({b.rows}), b.counts, draws);
  }
  return std::nullopt;
}

void Detector::state(Archive& archive) { archive(network_->weights, adam_); }

}  // namespace ddma
