// On a grid, a batch repeats a few rows many times. Each distinct row needs evaluating only once.
#pragma once

#include "nn/ops.h"

namespace ddma {

struct DistinctRows {
  Vars inputs;                // the distinct rows, in order of first appearance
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

}  // namespace ddma
