// Reading and writing whole files.
#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <string>

namespace ddma {

// Throws UsageError if the file is missing or unreadable.
std::ifstream open_for_reading(const std::filesystem::path& path);

// A text file of at most `limit` bytes, without any UTF-8 byte-order mark.
std::string read_text(const std::filesystem::path& path, std::uintmax_t limit = 1 << 20);

// The file appears whole or not at all: it is written as <path>.partial, flushed, and renamed.
void write_whole(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);
void write_text(const std::filesystem::path& path, const std::string& text);

}  // namespace ddma
