// After a ReLU most inputs are zero. A tile of outputs stays in registers while the kernel walks a bit mask
// of the terms that are non-zero in any of the tile's rows, so the work follows the data.
#include "nn/matmul.h"

#include <algorithm>
#include <array>
#include <bit>

namespace ddma {
namespace {

using simd::kLanes;
using simd::Vec;
using Terms = std::uint64_t;  // bit k is set if term k is non-zero

constexpr int kBlock = 64;  // rows and terms in a block: one mask word, and a slice of b that fits in L1
constexpr int kMaxVectors = simd::kRegisters == 32 ? 4 : 8;
alignas(64) constexpr float kZeros[kMaxVectors * kLanes] = {};

#ifndef ACC
#define ACC 8
#endif
// Enough rows for 8 independent sums, which hide the latency of an FMA. More rows would share fewer zeros.
constexpr int tile_rows(int vectors) { return std::min(8, (ACC + vectors - 1) / vectors); }

// Up to kBlock rows by kBlock terms of a product, in the columns of one tile.
struct Block {
  const float* a;  // a(row, term), or a(term, row) if transposed
  const float* b;
  const float* start;
  float* out;
  std::ptrdiff_t a_stride, stride, start_stride;
  int rows;
  bool relu;
  const Terms* terms;  // for each row
};

template <bool Transposed, int Vectors>
void multiply_block(const Block block) {
  constexpr int kRows = tile_rows(Vectors);
  const std::ptrdiff_t row_step = Transposed ? 1 : block.a_stride, term_step = Transposed ? block.a_stride : 1;
  for (int first = 0; first < block.rows; first += kRows) {
    Vec sum[kRows][Vectors];
    std::ptrdiff_t row[kRows];
    Terms terms = 0;
#pragma GCC unroll 8
    for (int r = 0; r < kRows; ++r) {
      row[r] = std::min(first + r, block.rows - 1);  // a short last tile repeats its last row
      terms |= block.terms[row[r]];
#pragma GCC unroll 8
      for (int v = 0; v < Vectors; ++v) {
        sum[r][v] = simd::load(block.start + row[r] * block.start_stride + v * kLanes);
      }
    }
    for (; terms != 0; terms &= terms - 1) {
      const std::ptrdiff_t k = std::countr_zero(terms);
      const float* const b = block.b + k * block.stride;
#pragma GCC unroll 8
      for (int r = 0; r < kRows; ++r) {
        const Vec a = simd::splat(block.a[row[r] * row_step + k * term_step]);
#pragma GCC unroll 8
        for (int v = 0; v < Vectors; ++v) sum[r][v] = simd::fma(a, simd::load(b + v * kLanes), sum[r][v]);
      }
    }
#pragma GCC unroll 8
    for (int r = 0; r < kRows; ++r) {
#pragma GCC unroll 8
      for (int v = 0; v < Vectors; ++v) {
        simd::store(block.out + row[r] * block.stride + v * kLanes, block.relu ? simd::relu(sum[r][v]) : sum[r][v]);
      }
    }
  }
}

// The mask of each row of a [rows × count] block.
void find_terms(const float* a, std::ptrdiff_t stride, int rows, int count, Terms* terms) {
  for (int r = 0; r < rows; ++r) {
    Terms found = 0;
    for (int k = 0; k < count; k += kLanes) {
      found |= Terms{simd::nonzero_lanes(simd::load(a + r * stride + k))} << k;
    }
    terms[r] = found;
  }
}

// The mask of each column of a [count × rows] block. A lane gathers the bits of one column, 32 at a time.
void find_transposed_terms(const float* a, std::ptrdiff_t stride, int rows, int count, Terms* terms) {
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
    __builtin_memcpy(terms + r, words, sizeof words);
  }
}

template <bool Transposed>
void multiply(const Matrix& a, const Matrix& b, const Matrix& out, const Around& around) {
  constexpr auto kKernels = []<int... V>(std::integer_sequence<int, V...>) {
    return std::array{multiply_block<Transposed, V + 1>...};
  }(std::make_integer_sequence<int, kMaxVectors>{});

  const int stride = out.stride();
  for (int k = 0; k < b.rows; k += kBlock) {
    const int count = std::min(kBlock, b.rows - k);
    const bool resume = k > 0 || around.accumulate;
    const bool relu = around.relu && k + count == b.rows;
    for (int r = 0; r < out.rows; r += kBlock) {
      const int rows = std::min(kBlock, out.rows - r);
      const float* const corner = Transposed ? &a(k, r) : &a(r, k);
      Terms terms[kBlock];
      (Transposed ? find_transposed_terms : find_terms)(corner, a.stride(), rows, count, terms);
      for (int c = 0; c < stride; c += kMaxVectors * kLanes) {
        const float* const start = resume ? &out(r, c) : around.bias != nullptr ? around.bias + c : kZeros;
        const int vectors = std::min(kMaxVectors, (stride - c) / kLanes);
        kKernels[vectors - 1](
            {corner, &b(k, c), start, &out(r, c), a.stride(), stride, resume ? stride : 0, rows, relu, terms});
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
void transpose(const Matrix& matrix, const Matrix& result) {
  const Matrix a = matrix, out = result;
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
