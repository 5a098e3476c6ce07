#include "core/text.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>

namespace ddma {
namespace {

// Drops digit separators and turns a k or M suffix into an exponent.
std::string plain_number(std::string_view text) {
  std::string plain = lowercase(trim(text));
  std::erase(plain, '_');
  if (plain.ends_with('k')) plain.replace(plain.size() - 1, 1, "e3");
  if (plain.ends_with('m')) plain.replace(plain.size() - 1, 1, "e6");
  return plain;
}

// Characters in UTF-8 text.
std::size_t display_width(const std::string& text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

std::string trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return "";
  return std::string(text.substr(first, text.find_last_not_of(kSpace) - first + 1));
}

std::string lowercase(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

Strings split(std::string_view text, char separator) {
  Strings parts(1);
  for (const char c : text) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

Strings split_lines(std::string_view text) {
  Strings lines = split(text, text.find('\n') == std::string_view::npos ? '\r' : '\n');
  for (std::string& line : lines) line.erase(line.find_last_not_of('\r') + 1);
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

std::string join(const Strings& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    if (&part != parts.data()) joined += separator;
    joined += part;
  }
  return joined;
}

bool contains(const Strings& list, std::string_view item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

void add_once(Strings& list, const std::string& item) {
  if (!contains(list, item)) list.push_back(item);
}

std::string shell_quote(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("-_./=+").find(static_cast<char>(c)) != std::string::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return word;
  return "'" + join(split(word, '\''), "'\\''") + "'";
}

std::string wrapped(const std::string& text, std::size_t width) {
  Strings lines(1);
  for (const std::string& word : split(text, ' ')) {
    if (!lines.back().empty() && display_width(lines.back() + " " + word) > width) lines.emplace_back();
    lines.back() += (lines.back().empty() ? "" : " ") + word;
  }
  return join(lines, "\n") + "\n";
}

std::string text_table(const std::vector<Strings>& rows) {
  std::vector<std::size_t> widths;
  for (const Strings& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], display_width(row[i]));
  }
  std::string table;
  for (const Strings& row : rows) {
    std::string line;
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      line += "  " + row[i] + std::string(widths[i] - display_width(row[i]), ' ');
    }
    const std::size_t indent = display_width(line), room = 78 - std::min<std::size_t>(indent, 62);
    for (const std::string& part : split_lines(wrapped(row.back(), room))) {
      line += "  " + part;
      table += line.erase(line.find_last_not_of(' ') + 1) + "\n";
      line = std::string(indent, ' ');
    }
  }
  return table;
}

std::string fixed(double value, int decimals) {
  char buffer[400];
  return {buffer, std::to_chars(buffer, std::end(buffer), value, std::chars_format::fixed, decimals).ptr};
}

std::string with_commas(std::int64_t value) {
  std::string digits = to_text(value);
  for (int i = static_cast<int>(digits.size()) - 3; i > (value < 0 ? 1 : 0); i -= 3) {
    digits.insert(digits.begin() + i, ',');
  }
  return digits;
}

std::string duration_text(double seconds) {
  if (seconds < 100) return fixed(seconds, seconds < 10 ? 1 : 0) + " s";
  return seconds < 6000 ? fixed(seconds / 60, 0) + " min" : fixed(seconds / 3600, 1) + " h";
}

std::optional<double> parse_real(std::string_view text) {
  const std::string plain = plain_number(text);
  if (plain.empty() || plain.find_first_not_of("0123456789.e+-") != std::string::npos) return std::nullopt;
  char* end = nullptr;
  const double value = std::strtod(plain.c_str(), &end);
  if (*end != '\0' || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<std::uint64_t> parse_count(std::string_view text) {
  const std::string plain = plain_number(text);
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), count);
  if (error == std::errc{} && end == plain.data() + plain.size()) return count;
  if (plain.ends_with(".000")) return std::nullopt;  // to many, 100.000 is a hundred thousand
  const std::optional<double> real = parse_real(text);
  if (!real || *real < 0 || *real > 0x1p53 || *real != std::floor(*real)) return std::nullopt;
  return static_cast<std::uint64_t>(*real);
}

}  // namespace ddma
