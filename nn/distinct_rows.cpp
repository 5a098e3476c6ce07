#include "nn/distinct_rows.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace ddma {
namespace {

using simd::Bits;
using simd::kLanes;
using simd::Vec;

// Each row's dot product with fixed irregular weights. Only the speed depends on the values.
const std::uint32_t* hash_rows(const Vars& inputs) {
  Arena& arena = inputs[0].tape().arena();
  const int rows = inputs[0].rows();
  auto* const hashes = arena.allocate<std::uint32_t>(rows);
  const Tape::Scope scratch(inputs[0].tape());
  const Matrix sums = arena.zeros(rows, kLanes);
  Bits key = Bits(simd::lane_index() + 1) * 0x9E3779B1;
  key *= key;
  for (const Var& input : inputs) {
    const Matrix x = input.value();
    for (int c = 0; c < x.cols; c += kLanes, key *= 0x85EBCA6B) {
      const Vec weights = Vec(key >> 9 | 0x3F800000);
      sums.fill([=](std::ptrdiff_t i) { return sums.at(i) + weights * simd::load(&x(i / kLanes, c)); });
    }
  }
  for (int r = 0; r < rows; ++r) {
    hashes[r] = std::bit_cast<std::uint32_t>(simd::fold(sums.at(r * kLanes))) * 0x9E3779B1;
  }
  return hashes;
}

// Not zero if the rows differ.
Bits difference(const Matrix& a, int row_of_a, const Matrix& b, int row_of_b) {
  Bits found = {};
  for (int c = 0; c < a.cols; c += kLanes) {
    found |= Bits(simd::load(&a(row_of_a, c)) - simd::load(&b(row_of_b, c)));
  }
  return found;
}

bool equal_rows(const Vars& inputs, int a, int b) {
  Bits found = {};
  for (const Var& input : inputs) found |= difference(input.value(), a, input.value(), b);
  return simd::nonzero_lanes(Vec(found)) == 0;
}

}  // namespace

DistinctRows merge_equal_rows(const Vars& inputs) {
  Arena& arena = inputs[0].tape().arena();
  const int rows = inputs[0].rows();
  int* const index = arena.allocate<int>(rows);
  int* const first_seen = arena.allocate<int>(rows);
  const std::uint32_t* const hashes = hash_rows(inputs);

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

RowMemory::RowMemory(const std::vector<int>& input_widths) : results_(1 << kSlotBits) {
  for (const int width : input_widths) keys_.push_back(memory_.zeros(1 << kSlotBits, width));
  forget();
}

void RowMemory::forget() {
  std::fill(results_.begin(), results_.end(), std::numeric_limits<float>::quiet_NaN());
}

RowMemory::Lookup RowMemory::look_up(const Vars& inputs) const {
  const Var results = inputs[0].tape().zeros(inputs[0].rows(), 1);
  int* const unknown = inputs[0].tape().arena().allocate<int>(results.rows());
  const std::uint32_t* const hashes = hash_rows(inputs);
  std::size_t count = 0;
  for (int r = 0; r < results.rows(); ++r) {
    const auto slot = static_cast<int>(hashes[r] >> (32 - kSlotBits));
    Bits found = {};
    for (int k = 0; k < inputs.size(); ++k) found |= difference(inputs[k].value(), r, keys_[k], slot);
    results.value()(r, 0) = results_[slot];
    unknown[count] = r;
    count +=
        static_cast<int>(simd::nonzero_lanes(Vec(found)) != 0) | static_cast<int>(std::isnan(results_[slot]));
  }
  return {results, {unknown, count}, hashes};
}

void RowMemory::remember(const Vars& inputs, const Lookup& lookup, Var fresh) {
  for (int n = 0; n < fresh.rows(); ++n) {
    const int r = lookup.unknown_rows[n], slot = static_cast<int>(lookup.hashes[r] >> (32 - kSlotBits));
    lookup.results.value()(r, 0) = results_[slot] = fresh(n, 0);
    for (int k = 0; k < inputs.size(); ++k) {
      std::copy_n(inputs[k].row(r).begin(), keys_[k].cols, keys_[k].row_start(slot));
    }
  }
}

}  // namespace ddma
