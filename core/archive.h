// Binary state. A class lists its fields once, in `state(Archive&)`, and that list saves, loads and hashes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace ddma {

// A fast 64-bit hash of a byte stream, however the stream is cut into pieces.
class Checksum {
 public:
  void add(std::span<const std::byte> bytes);
  std::uint64_t value() const;

 private:
  std::uint64_t hash_ = 0, partial_word_ = 0, length_ = 0;
};

// "0123456789abcdef": the checksum of a text.
std::string checksum_text(std::string_view text);

class Archive {
 public:
  static constexpr int kLatestFormat = 2;

  Archive() = default;  // only hashes
  explicit Archive(std::ostream& out) : out_(&out) {}
  Archive(std::istream& in, std::uint64_t length) : in_(&in), unread_(length) {}

  // Takes numbers, strings, spans and vectors of a size both sides know, and classes with a `state`.
  template <class... Fields>
  void operator()(Fields&&... fields) {
    (transfer(fields), ...);
  }

  // A number that must lie in [low, high], because it will be used as an index or a size.
  template <class Integer>
  void bounded(Integer& value, std::int64_t low, std::int64_t high = std::int64_t{1} << 50) {
    transfer(value);
    require(value >= low && value <= high);
  }

  // A number both sides know, such as a shape. It is stored so that a mismatch is caught.
  void expect(std::int64_t known) { bounded(known, known, known); }

  // Throws DamagedFile if what was loaded makes no sense.
  void require(bool sensible) const;

  std::uint64_t checksum() const { return checksum_.value(); }
  void skip_rest() { unread_ = 0; }
  bool loading() const { return in_ != nullptr; }
  bool exhausted() const { return unread_ == 0; }

  int format = kLatestFormat;  // of the file being loaded

 private:
  template <class T>
  void transfer(T& field) {
    if constexpr (std::is_arithmetic_v<T>) {
      transfer_bytes(std::as_writable_bytes(std::span(&field, 1)));
    } else if constexpr (requires { field.state(*this); }) {
      field.state(*this);
    } else if constexpr (std::is_arithmetic_v<typename T::value_type>) {
      transfer_bytes(std::as_writable_bytes(std::span(field)));
    } else {
      for (auto& item : field) transfer(item);
    }
  }
  void transfer(std::string& text);
  void transfer_bytes(std::span<std::byte> bytes);

  std::ostream* out_ = nullptr;
  std::istream* in_ = nullptr;
  std::uint64_t unread_ = 0;
  Checksum checksum_;
};

using StateList = std::function<void(Archive&)>;

// A state as bytes in memory, and back.
std::string state_bytes(const StateList& state);
void load_state_bytes(const std::string& bytes, const StateList& state);

// A stored file is the line "ddma <kind> <format version>", the state, and a checksum of both.
void save_archive(const std::filesystem::path& path, const std::string& kind, int format,
                  const StateList& state);

// Checks the whole file before any of it reaches `state`, and returns its checksum. Throws DamagedFile,
// or UsageError for a sound file of another kind or a later format.
std::uint64_t load_archive(const std::filesystem::path& path, const std::string& kind,
                           const StateList& state);

}  // namespace ddma
