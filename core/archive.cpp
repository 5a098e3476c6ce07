#include "core/archive.h"

#include <bit>
#include <charconv>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

#include "core/errors.h"
#include "core/files.h"

namespace ddma {
namespace {

static_assert(std::endian::native == std::endian::little, "stored files are little-endian");

// Invertible in both arguments, so a change to any one word always changes the result.
std::uint64_t absorb(std::uint64_t hash, std::uint64_t word) {
  return std::rotl((hash ^ word) * 0x9E3779B97F4A7C15, 29);
}

std::string first_line(const std::string& kind, int format) {
  return "ddma " + kind + " " + std::to_string(format) + "\n";
}

// Reads `length` bytes and the checksum that follows them.
std::uint64_t verified_checksum(std::istream& in, std::uint64_t length) {
  Archive reader(in, length + sizeof(std::uint64_t));
  std::vector<char> block(1 << 16);
  for (std::uint64_t left = length; left > 0; left -= block.size()) {
    block.resize(std::min<std::uint64_t>(left, block.size()));
    reader(block);
  }
  const std::uint64_t computed = reader.checksum();
  std::uint64_t stored = 0;
  reader(stored);
  if (stored != computed) throw DamagedFile("its checksum does not match");
  return stored;
}

}  // namespace

void Checksum::add(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    if (length_ % 8 == 0 && bytes.size() >= 8) {
      std::uint64_t hash = hash_;
      const std::size_t whole = bytes.size() / 8 * 8;
      for (std::size_t i = 0; i < whole; i += 8) {
        std::uint64_t word = 0;
        std::memcpy(&word, &bytes[i], 8);
        hash = absorb(hash, word);
      }
      hash_ = hash;
      length_ += whole;
      bytes = bytes.subspan(whole);
    } else {
      partial_word_ |= std::to_integer<std::uint64_t>(bytes[0]) << (length_ % 8 * 8);
      if (++length_ % 8 == 0) hash_ = absorb(hash_, std::exchange(partial_word_, 0));
      bytes = bytes.subspan(1);
    }
  }
}

std::uint64_t Checksum::value() const { return absorb(absorb(hash_, partial_word_), length_); }

std::string checksum_text(std::string_view text) {
  Checksum checksum;
  checksum.add(std::as_bytes(std::span(text.data(), text.size())));
  char digits[16];
  const std::string hex(digits, std::to_chars(digits, std::end(digits), checksum.value(), 16).ptr);
  return std::string(sizeof digits - hex.size(), '0') + hex;
}

void Archive::require(bool sensible) const {
  if (in_ != nullptr && !sensible) throw DamagedFile("its contents do not fit the settings");
}

void Archive::transfer(std::string& text) {
  auto length = static_cast<std::int64_t>(text.size());
  bounded(length, 0, static_cast<std::int64_t>(unread_));
  text.resize(length);
  transfer_bytes(std::as_writable_bytes(std::span(text)));
}

void Archive::transfer_bytes(std::span<std::byte> bytes) {
  auto* const chars = reinterpret_cast<char*>(bytes.data());
  const auto count = static_cast<std::streamsize>(bytes.size());
  if (out_ != nullptr) out_->write(chars, count);
  if (in_ != nullptr) {
    if (bytes.size() > unread_ || !in_->read(chars, count)) throw DamagedFile("it ends too early");
    unread_ -= bytes.size();
  }
  checksum_.add(bytes);
}

std::string state_bytes(const StateList& state) {
  std::ostringstream out;
  Archive archive(out);
  state(archive);
  return out.str();
}

void load_state_bytes(const std::string& bytes, const StateList& state) {
  std::istringstream in(bytes);
  Archive archive(in, bytes.size());
  state(archive);
}

void save_archive(const std::filesystem::path& path, const std::string& kind, int format,
                  const StateList& state) {
  write_whole(path, [&](std::ostream& out) {
    Archive archive(out);
    std::string header = first_line(kind, format);
    archive(std::span(header));
    state(archive);
    archive(archive.checksum());
  });
}

std::uint64_t load_archive(const std::filesystem::path& path, const std::string& kind,
                           const StateList& state) {
  std::ifstream in = open_for_reading(path);
  try {
    std::string header = first_line(kind, 1);
    const std::uint64_t size = std::filesystem::file_size(path);
    if (size < header.size() + sizeof(std::uint64_t)) throw DamagedFile("it ends too early");
    const std::uint64_t length = size - sizeof(std::uint64_t);
    const std::uint64_t checksum = verified_checksum(in, length);

    Archive archive(in.seekg(0), length);
    archive(std::span(header));
    while (archive.format > 0 && header != first_line(kind, archive.format)) --archive.format;
    if (archive.format == 0) {
      throw UsageError(path.string() + " is not a " + kind + " file of format " +
                       std::to_string(Archive::kLatestFormat) +
                       " or earlier; move it away, or use the ddma that wrote it");
    }
    state(archive);
    archive.require(archive.exhausted());
    return checksum;
  } catch (const DamagedFile& damage) {
    throw DamagedFile(path.string() + " is damaged: " + damage.what());
  }
}

}  // namespace ddma
