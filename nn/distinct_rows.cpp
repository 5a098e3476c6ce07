#include "nn/distinct_rows.h"

#include <algorithm>
#include <bit>

namespace ddma {
namespace {

using simd::Bits;
using simd::kLanes;
using simd::Vec;

// A row's dot product with fixed irregular weights. Only the speed depends on its value.
std::uint32_t hash_row(const Vars& inputs, int row) {
  Bits key = Bits(simd::lane_index() + 1) * 0x9E3779B1;
  key *= key;
  Vec sum = {};
  for (const Var& input : inputs) {
    const Matrix x = input.value();
    for (int c = 0; c < x.cols; c += kLanes, key *= 0x85EBCA6B) {
      sum += simd::load(&x(row, c)) * Vec(key >> 9 | 0x3F800000);
    }
  }
  return std::bit_cast<std::uint32_t>(simd::fold(sum)) * 0x9E3779B1;
}

bool equal_rows(const Vars& inputs, int a, int b) {
  std::uint32_t differences = 0;
  for (const Var& input : inputs) {
    const Matrix x = input.value();
    for (int c = 0; c < x.cols; c += kLanes) {
      differences |= simd::nonzero_lanes(simd::load(&x(a, c)) - simd::load(&x(b, c)));
    }
  }
  return differences == 0;
}

}  // namespace

DistinctRows merge_equal_rows(const Vars& inputs) {
  Arena& arena = inputs[0].tape().arena();
  const int rows = inputs[0].rows();
  int* const index = arena.allocate<int>(rows);
  int* const first_seen = arena.allocate<int>(rows);
  auto* const hashes = arena.allocate<std::uint32_t>(rows);
  for (int r = 0; r < rows; ++r) hashes[r] = hash_row(inputs, r);

  // An open-addressed table of row numbers, at most a quarter full.
  const std::uint32_t slots = std::bit_ceil(4U * rows);
  int* const table = arena.allocate<int>(slots);
  std::fill_n(table, slots, -1);
  std::size_t count = 0;
  for (int r = 0; r < rows; ++r) {
    std::uint32_t slot = hashes[r] >> (32 - std::countr_zero(slots));
    while (table[slot] >= 0 && !equal_rows(inputs, table[slot], r)) slot = (slot + 1) & (slots - 1);
    if (table[slot] < 0) {
      table[slot] = r;
      index[r] = static_cast<int>(count);
      first_seen[count++] = r;
    }
    index[r] = index[table[slot]];
  }

  DistinctRows distinct{{}, {index, static_cast<std::size_t>(rows)}};
  for (const Var& input : inputs) distinct.inputs.push_back(gather_rows(input, {first_seen, count}));
  return distinct;
}

}  // namespace ddma
