#pragma once

#include <algorithm>
#include <initializer_list>
#include <stdexcept>

namespace ddma {

// A list that lives on the stack, for use inside a training step, where nothing may be allocated.
template <class T, int Capacity>
class ShortList {
 public:
  ShortList() {}  // NOLINT: `= default` would let `{}` zero every slot
  ShortList(std::initializer_list<T> items) {
    for (const T& item : items) push_back(item);
  }
  ShortList(const ShortList& other) { *this = other; }
  ShortList& operator=(const ShortList& other) {
    if (this != &other) std::copy(other.begin(), other.end(), items_);
    size_ = other.size_;
    return *this;
  }
  ~ShortList() = default;

  void push_back(const T& item) {
    if (size_ == Capacity) throw std::length_error("ShortList is full");
    items_[size_++] = item;
  }

  int size() const { return size_; }
  T& operator[](int i) { return items_[i]; }
  const T& operator[](int i) const { return items_[i]; }
  const T* begin() const { return items_; }
  const T* end() const { return items_ + size_; }

  // A copy with item i replaced.
  ShortList with(int i, const T& item) const {
    ShortList copy = *this;
    copy.items_[i] = item;
    return copy;
  }

  // A copy without item i.
  ShortList without(int i) const {
    ShortList copy = *this;
    std::copy(begin() + i + 1, end(), copy.items_ + i);
    --copy.size_;
    return copy;
  }

  // A copy with item i first, then the others in order.
  ShortList with_first(int i) const {
    ShortList copy = *this;
    std::copy(begin(), begin() + i, copy.items_ + 1);
    copy.items_[0] = items_[i];
    return copy;
  }

 private:
  int size_ = 0;
  T items_[Capacity];
};

}  // namespace ddma
