// After a ReLU most inputs are zero. A tile of outputs stays in registers while the kernel walks a bit mask
// of the terms that are non-zero in any of the tile's rows, so the work follows the data.
// Output layers have a kernel of their own, `multiply_narrow`.
#include "nn/matmul.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <utility>

#include "nn/transpose.h"

namespace ddma {
namespace {

using simd::kLanes;
using simd::Vec;
using Terms = std::uint64_t;  // bit k is set if term k is non-zero

constexpr int kBlock = 64;  // rows and terms in a block: one mask word, and a slice of b that fits in L1
constexpr int kSums = 8;    // vectors in a tile: enough to hide an FMA's latency
// AVX-512's usual tile has two rows, which share their loads. Narrower vectors have no registers for that.
constexpr bool kShortOfLoads = kLanes < 16;
alignas(64) constexpr float kZeros[kSums * kLanes] = {};

// Up to kBlock rows by kBlock terms of a product, in the columns of one tile.
struct Block {
  const float* a;  // a(row, term), or a(term, row) if transposed
  const float* b;
  const float* start;
  float* out;
  std::ptrdiff_t a_stride, b_stride, start_stride, out_stride;
  int rows, count;
  float floor;                // 0 for a ReLU, else −∞
  bool dense;                 // then no term is skipped
  const Terms* column_terms;  // else, if transposed: for each row of the product
};

// The columns that are non-zero in any of `Rows` rows.
template <int Rows>
[[gnu::always_inline]] inline Terms nonzero_columns(const float* a, std::ptrdiff_t stride, int cols) {
  Terms terms = 0;
#pragma GCC unroll 16
  for (int k = 0; k < kBlock; k += kLanes) {
    if (k >= cols) break;
    simd::Bits any = {};
#pragma GCC unroll 8
    for (int r = 0; r < Rows; ++r) any |= simd::Bits(simd::load(a + r * stride + k));
    terms |= Terms{simd::nonzero_lanes(Vec(any))} << k;
  }
  return terms;
}

// The terms that the tile at row `first` needs.
template <bool Transposed, int Rows>
[[gnu::always_inline]] inline Terms tile_terms(const Block& block, int first) {
  if (kShortOfLoads && block.dense) return ~Terms{0} >> (kBlock - block.count);
  if (!Transposed) {
    return nonzero_columns<Rows>(block.a + first * block.a_stride, block.a_stride, block.count);
  }
  Terms terms = 0;
#pragma GCC unroll 8
  for (int r = 0; r < Rows; ++r) terms |= block.column_terms[first + r];
  return terms;
}

template <bool Transposed, int Vectors, int Rows>
[[gnu::always_inline]] inline void multiply_tile(const Block& block, int first, Terms terms) {
  const std::ptrdiff_t row_step = Transposed ? 1 : block.a_stride;
  const std::ptrdiff_t term_step = Transposed ? block.a_stride : 1;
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
    const float* const b = block.b + k * block.b_stride;
#pragma GCC unroll 16
    for (int n = 0; n < Rows * Vectors; ++n) {
      // Going down the columns, only the rows' factors need registers.
      constexpr bool kDown = kShortOfLoads && Rows < Vectors;
      const int r = kDown ? n % Rows : n / Vectors, v = kDown ? n / Rows : n % Vectors;
      Vec& total = sum[r * Vectors + v];
      total = simd::fma(simd::splat(a[r][k * term_step]), simd::load(b + v * kLanes), total);
    }
  }
#pragma GCC unroll 16
  for (int i = 0; i < Rows * Vectors; ++i) {
    simd::store(block.out + (first + i / Vectors) * block.out_stride + i % Vectors * kLanes,
                simd::at_least(sum[i], block.floor));
  }
}

// As few as fill a tile, because more rows share fewer zeros.
constexpr int tile_rows(bool transposed, int vectors) {
  return std::max((kSums + vectors - 1) / vectors, kShortOfLoads || transposed ? 1 : 2);
}

// Rows from `first` on, in tiles of Rows × Vectors, and what is left over in tiles half as tall. If a tile
// spans `Whole` rows, the compiler knows their stride.
template <bool Transposed, bool Whole, int Vectors, int Rows = tile_rows(Transposed, Vectors)>
void multiply_block(const Block& shared, int first) {
  Block block = shared;  // a private copy stays in registers across the stores
  if (Whole) block.b_stride = block.out_stride = Vectors * kLanes;
  const int last = block.rows - Rows;
  Terms terms = first <= last ? tile_terms<Transposed, Rows>(block, first) : 0;
  for (; first <= last; first += Rows) {
    // The next tile's mask is found while this tile's FMAs run.
    const Terms next = tile_terms<Transposed, Rows>(block, std::min(first + Rows, last));
    multiply_tile<Transposed, Vectors, Rows>(block, first, std::exchange(terms, next));
  }
  if constexpr (Rows > 1) {
    if (first < block.rows) multiply_block<Transposed, Whole, Vectors, Rows / 2>(block, first);
  }
}

template <bool Transposed, bool Whole, int... V>
constexpr auto block_kernels(std::integer_sequence<int, V...>) {
  return std::array{multiply_block<Transposed, Whole, V + 1>...};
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
    using Wide = Terms __attribute__((vector_size(sizeof(Terms) * kLanes)));
    const Wide words = __builtin_convertvector(half[0], Wide) | __builtin_convertvector(half[1], Wide) << 32;
    std::memcpy(terms + r, &words, sizeof words);
  }
}

// A block that is read many times. Rows that lie far apart fall on the same few sets of the cache, and evict
// each other, so they are copied side by side.
class Compact {
 public:
  Compact(const Matrix& from, int row, int col, int rows, int cols, bool worth_it)
      : data(&from(row, col)), stride(from.stride()) {
    if (!worth_it || stride <= kMostCols) return;
    const Matrix copy = {room_, rows, cols};
    copy.fill_rows(
        [data = data, stride = stride](int r, int c) { return simd::load(data + r * stride + c); });
    data = room_;
    stride = copy.stride();
  }

  const float* data;
  std::ptrdiff_t stride;

 private:
  static constexpr int kMostCols = std::max(kBlock, kSums* kLanes);
  alignas(64) float room_[kBlock * kMostCols];
};

// With few zeros to skip, a squarer tile is quicker: it makes 7 loads for 12 FMAs, and the flat one 9 for 8.
// Three rows of the block stand for all.
bool is_dense(const Compact& a, int rows, int cols) {
  int nonzero = 0;
  for (const int r : {0, rows / 2, rows - 1}) {
    nonzero += std::popcount(nonzero_columns<1>(a.data + r * a.stride, 0, cols));
  }
  return 5 * nonzero >= 4 * 3 * cols;
}

template <bool Transposed>
void multiply(const Matrix& a, const Matrix& b, const Matrix& out, const Fused& fused) {
  constexpr auto kWidths = std::make_integer_sequence<int, kSums>{};
  static constexpr auto kWhole = block_kernels<Transposed, true>(kWidths);
  static constexpr auto kPartial = block_kernels<Transposed, false>(kWidths);
  const int stride = out.stride();
  for (int k = 0; k < b.rows; k += kBlock) {
    const int count = std::min(kBlock, b.rows - k);
    const bool resume = k > 0 || fused.accumulate;
    const float floor = fused.relu && k + count == b.rows ? 0 : -std::numeric_limits<float>::infinity();
    for (int r = 0; r < out.rows; r += kBlock) {
      const int rows = std::min(kBlock, out.rows - r);
      const Compact left(a, Transposed ? k : r, Transposed ? r : k, count, rows, Transposed);
      Terms terms[kBlock];
      const bool dense = kShortOfLoads && rows >= 3 &&
                         (Transposed ? is_dense(left, count, rows) : is_dense(left, rows, count));
      if (Transposed && !dense) find_column_terms(left.data, left.stride, rows, count, terms);
      for (int c = 0, vectors = 0; c < stride; c += vectors * kLanes) {
        const bool square = dense && stride - c >= 4 * kLanes;
        vectors = square ? 4 : std::min(kSums, (stride - c) / kLanes);
        const Compact right(b, k, c, count, vectors * kLanes, rows >= 16);
        const float* const start = resume ? &out(r, c) : fused.bias != nullptr ? fused.bias + c : kZeros;
        const Block block = {
            left.data, right.data, start, &out(r, c), left.stride, right.stride, resume ? stride : 0,
            stride,    rows,       count, floor,      dense,       terms};
        const auto& flat = stride == vectors * kLanes ? kWhole : kPartial;
        (square ? multiply_block<Transposed, false, 4, 3> : flat[vectors - 1])(block, 0);
      }
    }
  }
}

// With few columns most lanes would be idle, so here the lanes hold rows.
template <int Cols>
void multiply_narrow(const Matrix a, const Matrix b, const Matrix out, const Fused fused) {
  for (int r = 0; r < out.rows; r += kLanes) {
    Square sums;
    if (fused.accumulate) {
      sums.load(out, r, 0);
      sums.transpose();
    } else if (fused.bias != nullptr) {
#pragma GCC unroll 8
      for (int c = 0; c < Cols; ++c) sums.rows[c] = simd::splat(fused.bias[c]);
    }
    for (int k = 0; k < b.rows; k += kLanes) {
      Square terms;
      terms.load(a, r, k);
      terms.transpose();
#pragma GCC unroll 16
      for (int i = 0; i < kLanes; ++i) {
        if (k + i == b.rows) break;
#pragma GCC unroll 8
        for (int c = 0; c < Cols; ++c) {
          sums.rows[c] = simd::fma(terms.rows[i], simd::splat(b.data[(k + i) * kLanes + c]), sums.rows[c]);
        }
      }
    }
    sums.transpose();
    sums.store(out, r, 0);
  }
}

template <int... C>
constexpr auto narrow_kernels(std::integer_sequence<int, C...>) {
  return std::array{multiply_narrow<C + 1>...};
}

}  // namespace

void matmul(const Matrix& a, const Matrix& b, const Matrix& out, Fused fused) {
  static constexpr auto kKernels = narrow_kernels(std::make_integer_sequence<int, kNarrow>{});
  if (is_narrow(out) && !fused.relu) return kKernels[out.cols - 1](a, b, out, fused);
  multiply<false>(a, b, out, fused);
}

void matmul_transposed(const Matrix& a, const Matrix& b, const Matrix& out, Fused fused) {
  multiply<true>(a, b, out, fused);
}

}  // namespace ddma
