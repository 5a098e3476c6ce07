// Settings. One call declares a setting and reads it, giving its flag, default, range, help and saved form:
//
//   float percentile = from.real("detector-percentile", 60, {1, 99}, "label threshold in Eq. 4");
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/text.h"

namespace ddma {

template <class Number>
struct Range {
  Number low, high;
};

// A setting that was read, with its value in the one spelling that is saved and compared.
struct Setting {
  std::string name, value;
  std::string default_value;  // with any suggestion
  std::string fallback;       // as declared, which later releases never change
  std::string allowed, help;

  bool changed() const { return value != default_value; }
  bool is_boolean() const { return allowed == "true or false"; }
};

class Options {
 public:
  struct Given {
    std::string text;
    std::string place;  // "file:line", or empty for a flag
  };

  // From "--name value", "--name=value" or a bare "--name", which means true. Other words go to `words`.
  // `switches` names the flags that never take the next word.
  static Options from_flags(const Strings& arguments, const Strings& switches, Strings& words);

  // From "name = value" lines, with # comments.
  static Options from_lines(const std::string& text, const std::string& file_name);

  // The same, for settings that were saved. One that they lack did not exist then, and takes its fallback.
  static Options from_saved(const std::string& text, const std::string& file_name);

  // One line that `from_lines` reads back as exactly this value.
  static std::string line(const std::string& name, const std::string& value);

  void set(const std::string& name, const std::string& text, const std::string& place = "");
  void override_with(const Options& other);
  std::optional<Given> remove(const std::string& name);
  const std::map<std::string, Given>& given() const { return given_; }

  // Replaces a default. The first suggestion for a name stands, and one that nothing reads is no error.
  void suggest(const std::string& name, const std::string& text) { suggested_.emplace(name, text); }
  void suggest_lines(const std::string& lines);

  // Says what a suggestion of "auto" for this setting means here.
  void settle(const std::string& name, const std::string& text);

  std::uint64_t count(const std::string& name, std::uint64_t fallback, Range<std::uint64_t> range,
                      const std::string& help);
  int integer(const std::string& name, int fallback, Range<int> range, const std::string& help);
  float real(const std::string& name, float fallback, Range<float> range, const std::string& help);
  bool boolean(const std::string& name, bool fallback, const std::string& help);
  std::string text(const std::string& name, const std::string& fallback, const std::string& help);
  // An empty fallback makes the setting required.
  std::string choice(const std::string& name, const std::string& fallback, const Strings& choices,
                     const std::string& help);

  const std::vector<Setting>& declared() const { return declared_; }
  bool declares(const std::string& name) const;

  // Takes back a declaration that turns out to change nothing, so that giving it is an error.
  void retract(const std::string& name);
  bool retracted(const std::string& name) const { return contains(retracted_, name); }

  // The given settings that nothing has read.
  Options unread() const;

  // Throws UsageError if any is left. `reader` completes "... is not a setting of".
  void reject_unread(const std::string& reader) const;

  // Throws UsageError with the problem, saying where the setting was given.
  [[noreturn]] void refuse(const std::string& name, const std::string& problem) const;

 private:
  // `normalise` turns valid text into its saved spelling, and anything else into nullopt.
  template <class Normalise>
  std::string declare(const std::string& name, const std::string& fallback, const std::string& allowed,
                      const std::string& help, Normalise normalise);
  void set_once(const std::string& name, const std::string& text, const std::string& place);

  std::map<std::string, Given> given_;
  std::map<std::string, std::string> suggested_;
  std::vector<Setting> declared_;
  Strings retracted_;
  bool saved_ = false;
};

// "Noisy_MADDPG" and "noisy maddpg" both become "noisy-maddpg".
std::string normal_name(const std::string& typed);

// The `name` of each row of a table.
template <class Table>
Strings names_of(const Table& table) {
  Strings names;
  for (const auto& row : table) names.emplace_back(row.name);
  return names;
}

// The row of a table with this name, or null.
template <class Table>
auto find_named(const Table& table, const std::string& name) -> decltype(&*std::begin(table)) {
  for (const auto& row : table) {
    if (row.name == name) return &row;
  }
  return nullptr;
}

}  // namespace ddma
