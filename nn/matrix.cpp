#include "nn/matrix.h"

#include <algorithm>

namespace ddma {

// Moves to the next block that has room for `lines` and one to spare, making it if there is none.
void Arena::open_block(std::size_t lines) {
  std::size_t next = std::min(top_.block + 1, blocks_.size());
  while (next < blocks_.size() && lines >= blocks_[next].lines) ++next;
  if (next == blocks_.size()) {
    const std::size_t capacity = std::max(lines + 1, block_bytes_ / sizeof(Line));
    // Aligned here, since glibc's aligned `new` seldom reuses a freed block, and a sweep would grow with each
    // run.
    std::size_t bytes = (capacity + 1) * sizeof(Line);
    std::unique_ptr<std::byte[]> memory(new std::byte[bytes]);
    void* first = memory.get();
    std::align(alignof(Line), capacity * sizeof(Line), first, bytes);
    blocks_.push_back({std::move(memory), static_cast<Line*>(first), capacity});
  }
  top_ = {next, 0};
}

}  // namespace ddma
