// Small string operations, and numbers to and from text.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ddma {

using Strings = std::vector<std::string>;

std::string trim(std::string_view text);
std::string lowercase(std::string text);
Strings split(std::string_view text, char separator);
Strings split_lines(std::string_view text);  // at LF, CRLF or CR
std::string join(const Strings& parts, std::string_view separator);
bool contains(const Strings& list, std::string_view item);
void add_once(Strings& list, const std::string& item);

// One word for a POSIX shell, whatever it holds.
std::string shell_quote(const std::string& word);

// Broken at spaces into lines of at most `width` characters, where it can be. Each ends in a newline.
std::string wrapped(const std::string& text, std::size_t width = 80);

// Rows as left-aligned columns. The last is wrapped to fit in 80.
std::string text_table(const std::vector<Strings>& rows);

// The shortest text that reads back as exactly this number.
template <class Number>
std::string to_text(Number value) {
  char buffer[32];
  return {buffer, std::to_chars(buffer, buffer + sizeof buffer, value).ptr};
}

std::string fixed(double value, int decimals);
std::string with_commas(std::int64_t value);
std::string duration_text(double seconds);

// Numbers as people type them: 0.5, 1e6, 1_000_000, 100k, 1.5M. Never NaN or infinite.
std::optional<double> parse_real(std::string_view text);
std::optional<std::uint64_t> parse_count(std::string_view text);

}  // namespace ddma
