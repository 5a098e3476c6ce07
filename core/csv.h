// Comma-separated text, as in RFC 4180.
#pragma once

#include <filesystem>

#include "core/text.h"

namespace ddma {

using Table = std::vector<Strings>;  // rows of cells

// One line. A cell is quoted if it needs to be.
std::string csv_line(const Strings& cells);
std::string csv_text(const Table& table);

// The names in the first line.
Strings csv_header(const std::string& text);

// The rows below the header, which must begin with the names in `header`. Throws DamagedFile if it does not,
// if a row has another number of cells, or if the last line is cut short.
Table parse_csv(const std::string& text, const Strings& header, const std::string& source);
Table read_csv(const std::filesystem::path& path, const Strings& header);

// A cell as a number. Throws DamagedFile.
double csv_number(const std::string& cell, const std::string& source);

}  // namespace ddma
