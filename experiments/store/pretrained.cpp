#include "experiments/store/pretrained.h"

#include "experiments/store/run_folder.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

// Refuses experts that this run's networks cannot take, with the reason.
void require_fit(const RunSettings& source, const RunSettings& run) {
  const Strings has = source.shapes(), needs = run.shapes();
  for (std::size_t i = 0; i < std::min(has.size(), needs.size()); ++i) {
    if (has[i] == needs[i]) continue;
    throw UsageError("--pretrained " + run.borrowed + " does not fit: it has " + has[i] + ", and this run " +
                     needs[i] + ". Match its settings, or leave --pretrained out");
  }
}

std::uint64_t read_source(const fs::path& folder, const Catalogue& catalogue,
                          const std::function<void(const RunSettings&, Archive&)>& read) {
  const fs::path file = folder / kPretrainedFile;
  if (!fs::exists(file)) {
    throw UsageError("--pretrained " + folder.string() + " holds no " + kPretrainedFile +
                     "; give the folder of a finished run that pre-trained");
  }
  return load_archive(file, "pretrained", [&](Archive& archive) {
    std::string text;
    archive(text);
    read(RunSettings::parse(text, file.string(), catalogue), archive);
  });
}

void adopt_settings(const RunSettings& source, Options& options) {
  for (const Setting& setting : source.declared) {
    if (!is_for_pretraining(setting.name)) continue;
    options.suggest(setting.name, setting.value);
    if (!options.given().contains(setting.name)) continue;
    Options changed = Options::from_saved(source.text(), kPretrainedFile);
    changed.set(setting.name, options.given().at(setting.name).text);
    if (RunSettings::read(changed, *source.catalogue).find(setting.name)->value == setting.value) continue;
    options.refuse(setting.name, "cannot change a finished pre-training, and --pretrained has " +
                                     setting.value + "; leave one of them out");
  }
}

}  // namespace

// The bytes leave out the budget, so runs that borrow them still can after this one is lengthened.
void save_pretrained(const fs::path& file, RunSettings settings, Experts& experts) {
  std::erase_if(settings.declared, [](const Setting& setting) { return setting.name == "steps"; });
  save_archive(file, "pretrained", 1, [&](Archive& archive) { archive(settings.text(), experts); });
}

std::optional<Experts> load_borrowed(const RunSettings& settings) {
  if (settings.borrowed.empty()) return std::nullopt;
  Experts experts(settings);
  const auto read = [&](const RunSettings& source, Archive& archive) {
    require_fit(source, settings);
    archive(experts);
  };
  if (read_source(settings.borrowed, *settings.catalogue, read) == settings.borrowed_checksum) return experts;
  throw UsageError(
      "--pretrained " + settings.borrowed +
      " is not the pre-training that pretrained-checksum records; remove that setting to use it");
}

std::optional<Experts> load_pretrained(const fs::path& folder, const RunSettings& settings) {
  const fs::path file = folder / kPretrainedFile;
  if (!settings.borrowed.empty() || !fs::exists(file)) return load_borrowed(settings);
  Experts experts(settings);
  try {
    load_archive(file, "pretrained", [&](Archive& archive) {
      check_settings(archive, settings, file);
      archive(experts);
    });
  } catch (const DamagedFile&) {
    return std::nullopt;
  }
  return experts;
}

void pin_pretrained(Options& options, const Catalogue& catalogue) {
  const auto given = options.given().find("pretrained");
  if (given == options.given().end() || given->second.text == "none" || given->second.text.empty()) return;
  const fs::path folder = fs::weakly_canonical(fs::absolute(given->second.text));
  const std::uint64_t checksum =
      read_source(folder, catalogue, [&](const RunSettings& source, Archive& archive) {
        adopt_settings(source, options);
        archive.skip_rest();
      });
  options.set("pretrained", folder.string(), given->second.place);
  if (!options.given().contains("pretrained-checksum")) options.set("pretrained-checksum", to_text(checksum));
}

}  // namespace ddma
