#include "core/options.h"

#include <algorithm>

#include "core/errors.h"

namespace ddma {
namespace {

using Spelling = std::optional<std::string>;

// A # starts a comment at the start of a line, or after a value and a space. A grid may begin with one.
std::string without_comment(const std::string& line) {
  if (line.starts_with('#') || line.starts_with(';')) return "";
  const std::size_t value = line.find_first_not_of(" \t", line.find_first_of("=:") + 1);
  if (value == std::string::npos) return line;
  const bool quoted = line[value] == '"' || line[value] == '\'';
  const std::size_t after = quoted ? line.find(line[value], value + 1) : value;
  return trim(line.substr(0, std::min(line.find(" #", after), line.find("\t#", after))));
}

std::string unquoted(const std::string& text) {
  const bool quoted = text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

std::string normal_name(const std::string& typed) {
  std::string name = lowercase(trim(typed));
  std::replace(name.begin(), name.end(), '_', '-');
  std::replace(name.begin(), name.end(), ' ', '-');
  return name;
}

Options Options::from_flags(const Strings& arguments, const Strings& switches, Strings& words) {
  Options options;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& argument = arguments[i];
    if (!argument.starts_with("--")) {
      words.push_back(argument);
      continue;
    }
    const std::size_t equals = argument.find('=');
    const std::string name = normal_name(argument.substr(0, equals).substr(2));
    const std::string next = i + 1 < arguments.size() ? arguments[i + 1] : "--";
    const bool takes_next =
        contains(switches, name)
            ? contains({"true", "false", "yes", "no", "on", "off", "1", "0"}, lowercase(next))
            : !next.starts_with("--");
    if (equals == std::string::npos && !takes_next) {
      options.set_once(name, "", "");
      continue;
    }
    const std::string value = equals != std::string::npos ? argument.substr(equals + 1) : arguments[++i];
    if (trim(value).empty()) options.refuse(name, "needs a value, and this one is empty");
    options.set_once(name, value, "");
  }
  return options;
}

Options Options::from_lines(const std::string& text, const std::string& file_name) {
  Options options;
  int number = 0;
  for (const std::string& raw : split_lines(text)) {
    const std::string place = file_name + ":" + to_text(++number);
    const std::string line = without_comment(trim(raw));
    if (line.empty()) continue;
    const std::size_t equals = line.find_first_of("=:");
    std::string name = normal_name(line.substr(0, equals));
    name.erase(0, name.find_first_not_of('-'));
    const std::string value = equals == std::string::npos ? "" : unquoted(trim(line.substr(equals + 1)));
    if (name.empty() || value.empty()) {
      throw UsageError(place + ": expected 'name = value', found '" + line.substr(0, 80) + "'");
    }
    options.set_once(name, value, place);
  }
  return options;
}

Options Options::from_saved(const std::string& text, const std::string& file_name) {
  Options options = from_lines(text, file_name);
  options.saved_ = true;
  return options;
}

std::string Options::line(const std::string& name, const std::string& value) {
  const bool plain = value.find_first_of(" \t\"'") == std::string::npos;
  const std::string quote = plain ? "" : value.find('"') == std::string::npos ? "\"" : "'";
  return name + " = " + quote + value + quote + "\n";
}

void Options::set_once(const std::string& name, const std::string& text, const std::string& place) {
  const auto earlier = given_.find(name);
  const std::string before = earlier == given_.end() ? text : earlier->second.text;
  set(name, text, place);
  const bool same_number =
      parse_real(text) && parse_real(text) == parse_real(before) && parse_count(text) == parse_count(before);
  if (lowercase(before) != lowercase(text) && !same_number) {
    refuse(name, "is given twice, as '" + before + "' and '" + text + "'; keep one");
  }
}

void Options::set(const std::string& name, const std::string& text, const std::string& place) {
  given_[name] = {text, place};
}

void Options::suggest_lines(const std::string& lines) {
  const Options parsed = from_lines(lines, "defaults");
  for (const auto& [name, given] : parsed.given_) suggest(name, given.text);
}

void Options::settle(const std::string& name, const std::string& text) {
  if (suggested_.contains(name) && suggested_[name] == "auto") suggested_[name] = text;
}

void Options::override_with(const Options& other) {
  for (const auto& [name, given] : other.given_) given_[name] = given;
}

std::optional<Options::Given> Options::remove(const std::string& name) {
  const auto node = given_.extract(name);
  return node ? std::optional(node.mapped()) : std::nullopt;
}

template <class Normalise>
std::string Options::declare(const std::string& name, const std::string& fallback, const std::string& allowed,
                             const std::string& help, Normalise normalise) {
  const auto suggestion = suggested_.find(name);
  const Spelling default_value = suggestion == suggested_.end() ? fallback : normalise(suggestion->second);
  if (!default_value) {
    throw UsageError("the default " + name + " = " + suggestion->second + " should be " + allowed);
  }
  std::string value = saved_ ? fallback : *default_value;
  if (const auto given = given_.find(name); given != given_.end()) {
    const std::string& text = given->second.text;
    const Spelling spelling = normalise(text);
    if (!spelling && text.empty()) refuse(name, "needs a value: " + allowed);
    if (!spelling) {
      const bool comma = text.find(',') != std::string::npos;
      refuse(name, "cannot be '" + text + "'; it takes " + allowed +
                       (comma ? ". Write one value, with a decimal point and no comma" : ""));
    }
    value = *spelling;
  }
  declared_.push_back({name, value, *default_value, fallback, allowed, help});
  return value;
}

std::uint64_t Options::count(const std::string& name, std::uint64_t fallback, Range<std::uint64_t> range,
                             const std::string& help) {
  const std::string allowed = "a whole number from " + to_text(range.low) + " to " + to_text(range.high);
  return *parse_count(declare(name, to_text(fallback), allowed, help, [&](const std::string& text) {
    const auto value = parse_count(text);
    return value && *value >= range.low && *value <= range.high ? Spelling(to_text(*value)) : std::nullopt;
  }));
}

int Options::integer(const std::string& name, int fallback, Range<int> range, const std::string& help) {
  const auto wide = [](int value) { return static_cast<std::uint64_t>(value); };
  return static_cast<int>(count(name, wide(fallback), {wide(range.low), wide(range.high)}, help));
}

float Options::real(const std::string& name, float fallback, Range<float> range, const std::string& help) {
  const std::string allowed = "a number from " + to_text(range.low) + " to " + to_text(range.high);
  const std::string saved = declare(name, to_text(fallback), allowed, help, [&](const std::string& text) {
    const double typed = parse_real(text).value_or(1e38);
    const float value = static_cast<float>(std::clamp(typed, -1e38, 1e38)) + 0.0F;  // −0 becomes 0
    return value >= range.low && value <= range.high ? Spelling(to_text(value)) : std::nullopt;
  });
  return static_cast<float>(*parse_real(saved));
}

bool Options::boolean(const std::string& name, bool fallback, const std::string& help) {
  const auto normalise = [](const std::string& text) -> Spelling {
    if (contains({"", "true", "yes", "on", "1"}, normal_name(text))) return "true";
    if (contains({"false", "no", "off", "0"}, normal_name(text))) return "false";
    return std::nullopt;
  };
  return declare(name, fallback ? "true" : "false", "true or false", help, normalise) == "true";
}

std::string Options::text(const std::string& name, const std::string& fallback, const std::string& help) {
  return declare(name, fallback, "one line of text", help, [](const std::string& text) {
    return text.empty() || text.find_first_of("\r\n") != std::string::npos ? std::nullopt : Spelling(text);
  });
}

std::string Options::choice(const std::string& name, const std::string& fallback, const Strings& choices,
                            const std::string& help) {
  const std::string allowed = "one of " + join(choices, ", ");
  std::string value = declare(name, fallback, allowed, help, [&](const std::string& text) {
    return contains(choices, normal_name(text)) ? Spelling(normal_name(text)) : std::nullopt;
  });
  if (value.empty()) refuse(name, "is required: " + allowed);
  return value;
}

bool Options::declares(const std::string& name) const { return find_named(declared_, name) != nullptr; }

void Options::retract(const std::string& name) {
  if (saved_) given_.erase(name);
  retracted_.push_back(name);
  std::erase_if(declared_, [&](const Setting& setting) { return setting.name == name; });
}

Options Options::unread() const {
  Options rest;
  rest.given_ = given_;
  for (const Setting& setting : declared_) rest.given_.erase(setting.name);
  return rest;
}

void Options::reject_unread(const std::string& reader) const {
  const Options rest = unread();
  if (rest.given_.empty()) return;
  const std::string valid = declared_.empty() ? "none" : join(names_of(declared_), ", ");
  refuse(rest.given_.begin()->first, "is not a setting of " + reader + ". Valid: " + valid);
}

void Options::refuse(const std::string& name, const std::string& problem) const {
  const auto given = given_.find(name);
  const bool in_file = given != given_.end() && !given->second.place.empty();
  throw UsageError((in_file ? given->second.place + ": " : "--") + name + " " + problem);
}

}  // namespace ddma
