#include "experiments/run_folder.h"

#include "core/csv.h"
#include "core/errors.h"
#include "core/files.h"

namespace ddma {

namespace fs = std::filesystem;

namespace {

RunSettings parse_settings(const std::string& text, const fs::path& file) {
  return RunSettings::read_all(Options::from_lines(text, file.string()));
}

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
    read(parse_settings(text, file), archive);
  });
}

}  // namespace

RunSettings load_settings(const fs::path& folder) {
  const fs::path file = folder / kSettingsFile;
  Options options = Options::from_lines(read_text(file), file.string());
  if (!options.given().contains("env") || !options.given().contains("algo") ||
      !options.given().contains("seed")) {
    throw UsageError(folder.string() + " is not a run's folder: " + kSettingsFile +
                     " names no env, algo and seed");
  }
  return RunSettings::read_all(options);
}

std::int64_t settings_state(Archive& archive, const RunSettings& settings, const fs::path& file) {
  std::string text = settings.text();
  archive(text);
  if (text == settings.text()) return settings.loop.steps;
  const RunSettings stored = parse_settings(text, file);
  if (const std::string difference = settings.difference_from(stored); !difference.empty()) {
    throw UsageError(file.string() + " belongs to another run: " + difference + ". Move it away");
  }
  return stored.loop.steps;
}

std::vector<CurvePoint> load_curve(const fs::path& folder, const RunSettings& settings) {
  const fs::path file = folder / kCurveFile;
  std::vector<CurvePoint> curve;
  std::int64_t step = 0;
  for (const Strings& row : read_csv(file, {"step", "return"})) {
    if (row[0] != to_text(step)) break;
    curve.push_back({step, csv_number(file, row[1]), row[1]});
    step += settings.loop.eval_every;
  }
  if (step <= settings.loop.steps)
    throw DamagedFile(file.string() + " is damaged: it lacks step " + to_text(step));
  return curve;
}

Strings failed_pretrainings(const fs::path& folder, const RunSettings& settings) {
  const fs::path file = folder / kPretrainingFile;
  Strings failures;
  if (!settings.pretraining) return failures;
  for (const Strings& row : read_csv(file, {"twin", "steps", "return", "random_return"})) {
    if (csv_number(file, row[2]) > csv_number(file, row[3])) continue;
    failures.push_back(settings.title() + ": pre-training of twin " + row[0] + " ended at " + row[2] +
                       ", no better than a random policy's " + row[3] + "; the run went on");
  }
  return failures;
}

StoredPolicy::StoredPolicy(const fs::path& folder)
    : settings_(load_settings(folder)),
      experts_(settings_),
      work_(settings_.spaces, 0, Rng(0)),
      learner_(make_learner(settings_.learner, experts_.policies, work_)) {
  const fs::path file = folder / kPolicyFile;
  if (!fs::exists(file)) throw UsageError(file.string() + " is missing; train the run to its end first");
  load_archive(file, "policy", [&](Archive& archive) {
    steps_ = settings_state(archive, settings_, file);
    learner_->policy_state(archive);
  });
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
