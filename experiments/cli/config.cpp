// The files that a command line can name in place of settings.
#include "core/files.h"
#include "experiments/cli/commands.h"
#include "experiments/store/pretrained.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

// With `lists`, a flag may name several files, with commas between.
void read_task_files(Options& options, const Catalogue& catalogue, const fs::path& base, bool lists) {
  for (const Task& task : catalogue.tasks) {
    const auto given = task.file.read != nullptr ? options.remove(task.file.flag) : std::nullopt;
    if (!given) continue;
    const std::string flag = task.file.flag;
    if (given->text.empty()) throw UsageError("--" + flag + " needs a file");
    if (options.given().contains(task.file.setting)) {
      options.refuse(task.file.setting, "and " + flag + " give the same setting; keep one");
    }
    Strings values;
    for (const std::string& name :
         lists && !fs::exists(given->text) ? split(given->text, ',') : Strings{given->text}) {
      values.push_back(task.file.read(read_text(base / name), (base / name).string()));
    }
    options.set(task.file.setting, join(values, ","), given->place);
  }
}

// A run's own settings spell out every default. Those are dropped, so that a flag for another task, method or
// protocol brings its own.
void drop_defaults(Options& config, const Catalogue& catalogue) {
  Options all = config;
  const RunSettings run = RunSettings::read(all, catalogue);
  for (const auto& [name, given] : all.given()) {
    const Setting* const setting = run.find(name);
    const bool has_no_effect = all.retracted(name) || (is_for_pretraining(name) && !run.borrowed.empty());
    if (has_no_effect || (setting != nullptr && !setting->changed())) config.remove(name);
  }
}

// A path in a settings file is relative to that file. A record serves too, as it starts with its settings.
Options read_config(const fs::path& file, const Catalogue& catalogue) {
  std::string text = read_text(file);
  if (text.starts_with(kRecordMark)) text = text.substr(0, text.find("\n["));
  Options config = Options::from_lines(text, file.string());
  const auto source = config.remove("pretrained");
  if (source && source->text != "none") {
    config.set("pretrained", (file.parent_path() / source->text).string(), source->place);
  }
  read_task_files(config, catalogue, file.parent_path(), false);
  if (config.given().contains("arithmetic") && config.given().contains("env")) {
    drop_defaults(config, catalogue);
  }
  return config;
}

}  // namespace

Options Call::settings(bool lists) const {
  Options flags = other_flags;
  const auto config = flags.remove("config");
  if (config && config->text.empty()) throw UsageError("--config needs a file");
  Options all = config ? read_config(config->text, catalogue) : Options();
  read_task_files(flags, catalogue, "", lists);
  if (flags.given().contains("pretrained")) all.remove("pretrained-checksum");
  all.override_with(flags);
  pin_pretrained(all, catalogue);
  return all;
}

}  // namespace ddma
