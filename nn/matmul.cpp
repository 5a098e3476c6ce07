// After a ReLU most inputs are zero. A tile of outputs stays in registers while the kernel walks a bit mask
// of the terms that are non-zero in any of the tile's rows, so the work follows the data.
#include "nn/matmul.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>

namespace ddma {
namespace {

using simd::kLanes;
using simd::Vec;
using Terms = std::uint64_t;  // bit k is set if term k is non-zero

constexpr int kBlock = 64;  // rows and terms in a block: one mask word, and a slice of b that fits in L1
constexpr int kSums =
    8;  // vectors in a tile: enough to hide an FMA's latency. Taller tiles share fewer zeros.
alignas(64) constexpr float kZeros[kSums * kLanes] = {};

// Up to kBlock rows by kBlock terms of a product, in the columns of one tile.
struct Block {
  const float* a;  // a(row, term), or a(term, row) if transposed
  const float* b;
  const float* start;
  float* out;
  std::ptrdiff_t a_stride, stride, start_stride;
  int rows, count;
  float floor;                // 0 for a ReLU, else −∞
  const Terms* column_terms;  // if transposed: for each row of the product
};

// The terms that are non-zero in any row of the tile that begins at row `first`.
template <bool Transposed, int Rows>
[[gnu::always_inline]] inline Terms tile_terms(const Block& block, int first) {
  Terms terms = 0;
  if constexpr (Transposed) {
    for (int r = 0; r < Rows; ++r) terms |= block.column_terms[first + r];
  } else {
#pragma GCC unroll 16
    for (int k = 0; k < kBlock; k += kLanes) {
      if (k >= block.count) break;
      simd::Bits any = {};
#pragma GCC unroll 8
      for (int r = 0; r < Rows; ++r)
        any |= simd::Bits(simd::load(block.a + (first + r) * block.a_stride + k));
      terms |= Terms{simd::nonzero_lanes(Vec(any))} << k;
    }
  }
  return terms;
}

template <bool Transposed, int Vectors, int Rows>
[[gnu::always_inline]] inline void multiply_tile(const Block& block, int first, Terms terms) {
  const std::ptrdiff_t row_step = Transposed ? 1 : block.a_stride,
                       term_step = Transposed ? block.a_stride : 1;
  const float* a[Rows];
#pragma GCC unroll 8
  for (int r = 0; r < Rows; ++r) a[r] = block.a + (first + r) * row_step;
  Vec sum[Rows * Vectors];
#pragma GCC unroll 16
  for (int i = 0; i < Rows * Vectors; ++i) {
    sum[i] = simd::load(block.start + (first + i / Vectors) * block.start_stride + i % Vectors * kLanes);
  }
  for (; terms != 0; terms &= terms - 1) {
    const std::ptrdiff_t k = std::countr_zero(terms);
    const float* const b = block.b + k * block.stride;
#pragma GCC unroll 16
    for (int i = 0; i < Rows * Vectors; ++i) {
      const Vec factor = simd::splat(a[i / Vectors][k * term_step]);
      sum[i] = simd::fma(factor, simd::load(b + i % Vectors * kLanes), sum[i]);
    }
  }
#pragma GCC unroll 16
  for (int i = 0; i < Rows * Vectors; ++i) {
    simd::store(block.out + (first + i / Vectors) * block.stride + i % Vectors * kLanes,
                simd::at_least(sum[i], block.floor));
  }
}

// Rows from `first` on, in tiles of Rows × Vectors, and what is left over in tiles half as tall.
template <bool Transposed, int Vectors, int Rows = (kSums + Vectors - 1) / Vectors>
void multiply_block(const Block& shared, int first) {
  const Block block = shared;  // a private copy stays in registers across the stores
  const int last = block.rows - Rows;
  Terms terms = first <= last ? tile_terms<Transposed, Rows>(block, first) : 0;
  for (; first <= last; first += Rows) {
    // The next tile's mask is found while this tile's FMAs run.
    const Terms next = tile_terms<Transposed, Rows>(block, std::min(first + Rows, last));
    multiply_tile<Transposed, Vectors, Rows>(block, first, std::exchange(terms, next));
  }
  if constexpr (Rows > 1) {
    if (first < block.rows) multiply_block<Transposed, Vectors, Rows / 2>(block, first);
  }
}

// The mask of each column of a [count × rows] block. A lane gathers the bits of one column, 32 at a time.
void find_column_terms(const float* a, std::ptrdiff_t stride, int rows, int count, Terms* terms) {
  for (int r = 0; r < rows; r += kLanes) {
    simd::Bits half[2] = {};
    for (int h = 0; h < 2; ++h) {
      simd::Bits bit = simd::Bits{} + 1, found = {};
      for (int k = 32 * h; k < std::min(count, 32 * h + 32); ++k, bit += bit) {
        found |= simd::load(a + k * stride + r) != 0 ? bit : simd::Bits{};
      }
      half[h] = found;
    }
    const Vec words[2] = {simd::interleave<0>(Vec(half[0]), Vec(half[1])),
                          simd::interleave<1>(Vec(half[0]), Vec(half[1]))};
    std::memcpy(terms + r, words, sizeof words);
  }
}

template <bool Transposed>
void multiply(const Matrix& a, const Matrix& b, const Matrix& out, const Around& around) {
  constexpr auto kKernels = []<int... V>(std::integer_sequence<int, V...>) {
    return std::array{multiply_block<Transposed, V + 1>...};
  }
  (std::make_integer_sequence<int, kSums>{});

  const int stride = out.stride();
  for (int k = 0; k < b.rows; k += kBlock) {
    const int count = std::min(kBlock, b.rows - k);
    const bool resume = k > 0 || around.accumulate;
    const float floor = around.relu && k + count == b.rows ? 0 : -std::numeric_limits<float>::infinity();
    for (int r = 0; r < out.rows; r += kBlock) {
      const int rows = std::min(kBlock, out.rows - r);
      const float* const corner = Transposed ? &a(k, r) : &a(r, k);
      Terms terms[kBlock];
      if (Transposed) find_column_terms(corner, a.stride(), rows, count, terms);
      for (int c = 0; c < stride; c += kSums * kLanes) {
        const float* const start = resume ? &out(r, c) : around.bias != nullptr ? around.bias + c : kZeros;
        const int vectors = std::min(kSums, (stride - c) / kLanes);
        kKernels[vectors - 1]({corner, &b(k, c), start, &out(r, c), a.stride(), stride, resume ? stride : 0,
                               rows, count, floor, terms},
                              0);
      }
    }
  }
}

}  // namespace

void matmul(const Matrix& a, const Matrix& b, const Matrix& out, Around around) {
  multiply<false>(a, b, out, around);
}

void matmul_transposed(const Matrix& a, const Matrix& b, const Matrix& out, Around around) {
  multiply<true>(a, b, out, around);
}

// Square by square. Interleaving the upper and lower rows log₂(lanes) times transposes a square.
void transpose(Matrix a, Matrix out) {
  for (int r = 0; r < a.rows; r += kLanes) {
    for (int c = 0; c < a.cols; c += kLanes) {
      std::array<Vec, kLanes> square;
#pragma GCC unroll 16
      for (int i = 0; i < kLanes; ++i) square[i] = r + i < a.rows ? simd::load(&a(r + i, c)) : Vec{};
#pragma GCC unroll 4
      for (int round = 1; round < kLanes; round *= 2) {
        const std::array<Vec, kLanes> before = square;
#pragma GCC unroll 8
        for (int i = 0; i < kLanes / 2; ++i) {
          square[2 * i] = simd::interleave<0>(before[i], before[i + kLanes / 2]);
          square[2 * i + 1] = simd::interleave<1>(before[i], before[i + kLanes / 2]);
        }
      }
#pragma GCC unroll 16
      for (int i = 0; i < kLanes; ++i) {
        if (c + i < a.cols) simd::store(&out(c + i, r), square[i]);
      }
    }
  }
}

}  // namespace ddma
