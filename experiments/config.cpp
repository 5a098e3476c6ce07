#include "experiments/config.h"

#include "core/errors.h"
#include "core/files.h"
#include "envs/grid.h"
#include "experiments/pretrained.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

void resolve_map(Options& options) {
  const auto map = options.remove("map");
  if (!map) return;
  if (map->text.empty()) throw UsageError("--map needs a file");
  if (options.given().contains("grid")) options.refuse("grid", "and map both draw the grid; keep one");
  options.set("grid", Grid(split_lines(read_text(map->text)), map->text).text(), map->place);
}

// A path in a settings file is relative to that file.
Options read_config(const fs::path& file) {
  Options config = Options::from_lines(read_text(file), file.string());
  for (const char* name : {"map", "pretrained"}) {
    const auto given = config.remove(name);
    if (given && given->text != "none") {
      config.set(name, (file.parent_path() / given->text).string(), given->place);
    }
  }
  resolve_map(config);
  // A run's own settings.txt spells out every default. Those are dropped, so that a flag for another task,
  // method or protocol brings its own.
  if (config.given().contains("arithmetic") && config.given().contains("env")) {
    for (const Setting& setting : RunSettings::read_all(config).declared) {
      if (setting.value == setting.default_value) config.remove(setting.name);
    }
  }
  return config;
}

}  // namespace

Options gather_settings(Options flags) {
  const auto config = flags.remove("config");
  if (config && config->text.empty()) throw UsageError("--config needs a file");
  Options settings = config ? read_config(config->text) : Options();
  resolve_map(flags);
  if (flags.given().contains("pretrained")) settings.remove("pretrained-checksum");
  settings.override_with(flags);
  pin_pretrained(settings);
  return settings;
}

}  // namespace ddma
