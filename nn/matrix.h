// Matrices, and the memory they live in.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "core/simd.h"

namespace ddma {

// A view of row-major floats, usually [batch × features]. Each row is padded with zeros to a whole number
// of vectors, so no loop needs a scalar tail.
struct Matrix {
  float* data = nullptr;
  int rows = 0, cols = 0;

  int stride() const { return simd::padded(cols); }
  std::ptrdiff_t size() const { return std::ptrdiff_t{rows} * stride(); }  // with the padding
  float* row_start(int r) const { return data + std::ptrdiff_t{r} * stride(); }
  std::span<float> row(int r) const { return {row_start(r), static_cast<std::size_t>(cols)}; }
  float& operator()(int r, int c) const { return row_start(r)[c]; }
  Matrix slice(int first_row, int count) const { return {row_start(first_row), count, cols}; }

  // The vector at a flat offset.
  simd::Vec at(std::ptrdiff_t offset) const { return simd::load(data + offset); }

  // Sets every vector to value(offset).
  template <class Value>
  void fill(Value value) const {
    float* const out = data;
    for (std::ptrdiff_t i = 0, end = size(); i < end; i += simd::kLanes) simd::store(out + i, value(i));
  }

  // Sets every vector to value(row, first column).
  template <class Value>
  void fill_rows(Value value) const {
    const Matrix out = *this;
    if (out.stride() == simd::kLanes) {  // the usual case needs no inner loop
      for (int r = 0; r < out.rows; ++r) simd::store(&out(r, 0), value(r, 0));
      return;
    }
    for (int r = 0; r < out.rows; ++r) {
      for (int c = 0; c < out.cols; c += simd::kLanes) simd::store(&out(r, c), value(r, c));
    }
  }

  void clear() const {
    fill([](std::ptrdiff_t) { return simd::Vec{}; });
  }

  void clear_padding() const {
    const int last = stride() - simd::kLanes;
    if (cols == stride()) return;
    for (int r = 0; r < rows; ++r) {
      simd::store(row_start(r) + last, simd::first_lanes(simd::load(row_start(r) + last), cols - last));
    }
  }
};

// Hands out memory in order and takes it back in bulk. Its blocks are kept, so once it has grown to the size
// of a training step it allocates no more.
class Arena {
 public:
  struct Mark {
    std::size_t block = 0, used = 0;
  };

  explicit Arena(std::size_t block_bytes) : block_bytes_(block_bytes) {}

  // Uninitialised, aligned to a cache line, and followed by at least one vector of addressable bytes.
  template <class T>
  T* allocate(std::size_t count) {
    const std::size_t lines = (count * sizeof(T) + sizeof(Line) - 1) / sizeof(Line);
    if (top_.block == blocks_.size() || top_.used + lines >= blocks_[top_.block].lines) open_block(lines);
    top_.used += lines;
    return reinterpret_cast<T*>(&blocks_[top_.block].first[top_.used - lines]);
  }

  Matrix matrix(int rows, int cols) {
    return {allocate<float>(static_cast<std::size_t>(rows) * simd::padded(cols)), rows, cols};
  }

  Matrix zeros(int rows, int cols) {
    const Matrix made = matrix(rows, cols);
    made.clear();
    return made;
  }

  Mark mark() const { return top_; }
  void rewind(Mark mark) { top_ = mark; }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  struct Block {
    std::unique_ptr<std::byte[]> memory;
    Line* first;
    std::size_t lines;
  };

  void open_block(std::size_t lines);

  std::size_t block_bytes_;
  std::vector<Block> blocks_;
  Mark top_;
};

}  // namespace ddma
