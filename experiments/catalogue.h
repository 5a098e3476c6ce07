// Descriptions of the tables and settings, made from their declarations.
#pragma once

#include <string>

namespace ddma {

// For `ddma list`: tasks, methods, figures and protocols.
std::string describe_tables();

// docs/settings.md
std::string settings_markdown();

// For --help: each run setting's flag and meaning.
std::string settings_help();

}  // namespace ddma
