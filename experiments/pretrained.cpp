#include "experiments/pretrained.h"

#include "core/errors.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

// Refuses single-agent policies that this run's networks cannot take, with the reason.
void require_fit(const RunSettings& source, const RunSettings& run, const fs::path& folder) {
  const auto describe = [](const RunSettings& s) {
    const RuleSettings& rule = s.learner.rule;
    return Strings{std::string("--env ") + s.task->name,
                   "an own part of " + to_text(s.spaces.own) + " numbers",
                   to_text(s.spaces.twins) + " twin(s)",
                   "--width " + to_text(rule.actor.width),
                   "--critic-width " + to_text(rule.critic.width),
                   "--depth " + to_text(rule.actor.depth)};
  };
  const Strings has = describe(source), needs = describe(run);
  for (std::size_t i = 0; i < has.size(); ++i) {
    if (has[i] == needs[i]) continue;
    throw UsageError("--pretrained " + folder.string() + " does not fit: it has " + has[i] +
                     ", and this run " + needs[i] + ". Match its settings, or leave --pretrained out");
  }
}

std::uint64_t read_pretrained(const fs::path& folder,
                              const std::function<void(const RunSettings&, Archive&)>& read) {
  const fs::path file = folder / kPretrainedFile;
  if (!fs::exists(file)) {
    throw UsageError("--pretrained " + folder.string() + " holds no " + kPretrainedFile +
                     "; give the folder of a finished ddma, ddma-e or ddma-n run");
  }
  return load_archive(file, "pretrained", [&](Archive& archive) {
    std::string text;
    archive(text);
    read(RunSettings::parse(text, file), archive);
  });
}

}  // namespace

// The bytes leave out the budget, so runs that borrow them still can after this one is lengthened.
void save_pretrained(const fs::path& file, RunSettings settings, Experts& experts) {
  std::erase_if(settings.declared, [](const Setting& setting) { return setting.name == "steps"; });
  save_archive(file, "pretrained", [&](Archive& archive) { archive(settings.text(), experts); });
}

std::optional<Experts> load_pretrained(const RunSettings& settings) {
  if (!settings.pretraining || settings.pretraining->source.empty()) return std::nullopt;
  const fs::path folder = settings.pretraining->source;
  Experts experts(settings);
  const std::uint64_t checksum = read_pretrained(folder, [&](const RunSettings& source, Archive& archive) {
    require_fit(source, settings, folder);
    archive(experts);
  });
  if (checksum != settings.pretraining->checksum) {
    throw UsageError(
        "--pretrained " + folder.string() +
        " is not the pre-training that pretrained-checksum records; remove that setting to use it");
  }
  return experts;
}

void pin_pretrained(Options& options) {
  const auto given = options.given().find("pretrained");
  if (given == options.given().end() || given->second.text == "none" || given->second.text.empty()) return;
  const fs::path folder = fs::weakly_canonical(fs::absolute(given->second.text));
  const std::uint64_t checksum =
      read_pretrained(folder, [](const RunSettings& source, Archive& archive) { archive(Experts(source)); });
  options.set("pretrained", folder.string(), given->second.place);
  if (!options.given().contains("pretrained-checksum")) options.set("pretrained-checksum", to_text(checksum));
}

}  // namespace ddma
