// Comma-separated text, as in RFC 4180.
#pragma once

#include <filesystem>

#include "core/text.h"

namespace ddma {

// One line. A cell is quoted if it needs to be.
std::string csv_line(const Strings& cells);

// The rows below the header, which must begin with the names in `header`. Throws DamagedFile if it does not,
// if a row has another number of cells, or if the last line is cut short.
std::vector<Strings> read_csv(const std::filesystem::path& path, const Strings& header);

// A cell of that file as a number. Throws DamagedFile.
double csv_number(const std::filesystem::path& path, const std::string& cell);

}  // namespace ddma
