#include "core/csv.h"

#include <algorithm>

#include "core/errors.h"
#include "core/files.h"

namespace ddma {
namespace {

Strings split_cells(const std::string& line) {
  Strings cells(1);
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"' && !(quoted && line[i + 1] == '"')) {
      quoted = !quoted;
    } else if (line[i] == ',' && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += line[line[i] == '"' ? ++i : i];
    }
  }
  return cells;
}

}  // namespace

std::string csv_line(const Strings& cells) {
  Strings escaped;
  for (std::string cell : cells) {
    // A spreadsheet would run such text as a formula.
    if (cell.find_first_of("=+-@") == 0 && !parse_real(cell)) cell.insert(0, "'");
    const bool plain = cell.find_first_of(",\"\r\n") == std::string::npos;
    escaped.push_back(plain ? cell : "\"" + join(split(cell, '"'), "\"\"") + "\"");
  }
  return join(escaped, ",") + "\n";
}

std::string csv_text(const Table& table) {
  std::string text;
  for (const Strings& row : table) text += csv_line(row);
  return text;
}

Strings csv_header(const std::string& text) { return split(text.substr(0, text.find('\n')), ','); }

Table parse_csv(const std::string& text, const Strings& header, const std::string& source) {
  const std::string damaged = source + " is damaged: ";
  if (!text.ends_with('\n')) throw DamagedFile(damaged + "its last line is cut short");
  const Strings lines = split_lines(text);
  const Strings names = split_cells(lines[0]);
  if (names.size() < header.size() || !std::equal(header.begin(), header.end(), names.begin())) {
    throw DamagedFile(damaged + "its header should begin " + join(header, ","));
  }
  Table rows;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (!lines[i].empty() && rows.emplace_back(split_cells(lines[i])).size() != names.size()) {
      throw DamagedFile(damaged + "line " + to_text(i + 1) + " should have " + to_text(names.size()) +
                        " cells");
    }
  }
  return rows;
}

Table read_csv(const std::filesystem::path& path, const Strings& header) {
  return parse_csv(read_text(path, std::uintmax_t{1} << 32), header, path.string());
}

double csv_number(const std::string& cell, const std::string& source) {
  const std::optional<double> number = parse_real(cell);
  if (!number) throw DamagedFile(source + " is damaged: '" + cell.substr(0, 40) + "' is not a number");
  return *number;
}

}  // namespace ddma
