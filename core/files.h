// Reading and writing whole files.
#pragma once

#include <filesystem>
#include <fstream>
#include <functional>

#include "core/text.h"

namespace ddma {

// Throws UsageError if the file is missing or unreadable.
std::ifstream open_for_reading(const std::filesystem::path& path);

// A text file of at most `limit` bytes, without any UTF-8 byte-order mark.
std::string read_text(const std::filesystem::path& path, std::uintmax_t limit = 1 << 20);

// The file appears whole or not at all: it is written as <path>.partial, flushed, and renamed.
void write_whole(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);
void write_text(const std::filesystem::path& path, const std::string& text);

// Makes the folder's renames last through a power loss. Do it before removing what they replace.
void flush_folder(const std::filesystem::path& folder);

// What ddma knows a file of its own by: the text that it starts with, and then any that it holds.
using Marks = Strings;

// Throws UsageError if a file is there that has content, but not these marks.
void require_replaceable(const std::filesystem::path& path, const Marks& marks);

// Throws UsageError, saying that ddma would have replaced this file.
[[noreturn]] void refuse_to_replace(const std::filesystem::path& path);

// The same for a file that the user named, whose name must also end in `extension`, if there is one.
void require_export(const std::filesystem::path& path, const std::string& extension, const Marks& marks);

}  // namespace ddma
