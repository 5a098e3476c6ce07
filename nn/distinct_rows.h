// On a grid, a batch repeats a few rows many times. Each distinct row needs evaluating only once.
#pragma once

#include <vector>

#include "nn/ops.h"

namespace ddma {

struct DistinctRows {
  Vars inputs;                 // the distinct rows, in order of first appearance
  std::span<const int> index;  // where each original row is among them
};

// Rows count as equal when they are equal in all of `inputs`, which must be constants.
DistinctRows merge_equal_rows(const Vars& inputs);

// function(inputs), for a function that treats each row alone and draws no noise.
template <class Function>
Var per_distinct_row(const Vars& inputs, Function&& function) {
  if (inputs[0].rows() == 1) return function(inputs);
  const DistinctRows distinct = merge_equal_rows(inputs);
  return gather_rows(function(distinct.inputs), distinct.index);
}

// Remembers the [n × 1] results of such a function between batches, for as long as its weights stand still.
// A result does not depend on the rest of its batch, so remembering changes no bit.
class RowMemory {
 public:
  explicit RowMemory(const std::vector<int>& input_widths);

  void forget();

  template <class Function>
  Var operator()(const Vars& inputs, Function&& function) {
    const Lookup lookup = look_up(inputs);
    if (lookup.unknown_rows.empty()) return lookup.results;
    Vars unknown;
    for (const Var& input : inputs) unknown.push_back(gather_rows(input, lookup.unknown_rows));
    remember(inputs, lookup, function(unknown));
    return lookup.results;
  }

 private:
  static constexpr int kSlotBits = 12;  // a row has one slot, and evicts whatever is there

  struct Lookup {
    Var results;
    std::span<const int> unknown_rows;
    const std::uint32_t* hashes;
  };

  Lookup look_up(const Vars& inputs) const;
  void remember(const Vars& inputs, const Lookup& lookup, Var fresh);

  Arena memory_{0};
  std::vector<Matrix> keys_;    // for each input, a row for each slot
  std::vector<float> results_;  // NaN in an empty slot
};

}  // namespace ddma
