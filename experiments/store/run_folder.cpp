#include "experiments/store/run_folder.h"

#include "core/files.h"
#include "core/system.h"
#include "experiments/store/checkpoints.h"
#include "experiments/store/pretrained.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDiverged = "diverged-";

// The tables that are also files of their own, as <name>.csv.
Tables shown_tables(const RunSettings& settings, const Env& env, const Experts& experts) {
  Tables tables = env.tables();
  if (settings.recipe.pretraining) tables["pretraining"] = experts.scores;
  return tables;
}

fs::path divergence_file(const fs::path& folder, const RunSettings& settings) {
  return folder / (kDiverged + Record::file_name(settings));
}

std::vector<float> load_returns(const fs::path& file) {
  std::vector<float> returns;
  for (const Strings& row : read_csv(file, {"step", "return"})) {
    returns.push_back(static_cast<float>(csv_number(row[1], file.string())));
  }
  return returns;
}

// Format 1 has no record.txt. Its curve is taken to be the run's if the policy repeats the last evaluation.
Record record_from_files(const fs::path& folder, const StoredPolicy& policy) {
  const RunSettings& s = policy.settings();
  Record record = {s, load_returns(folder / kCurveFile), shown_tables(s, *s.env, Experts(s))};
  for (auto& [name, text] : record.tables) {
    Table table = {csv_header(text)};
    for (const Strings& row : read_csv(folder / (name + ".csv"), table[0])) table.push_back(row);
    text = csv_text(table);
  }
  const float last =
      evaluation_return(*s.env, greedy_policy(policy.learner()), s.seed, s.loop.steps, s.loop.eval_episodes);
  const std::int64_t evaluations = (s.loop.steps + s.loop.eval_every - 1) / s.loop.eval_every + 1;
  if (s.loop.steps % s.loop.eval_every != 0 && std::ssize(record.returns) < evaluations) {
    record.returns.push_back(last);
  }
  if (std::ssize(record.returns) != evaluations || record.returns.back() != last) {
    throw DamagedFile((folder / kCurveFile).string() + " is damaged, or another run's: " + kPolicyFile +
                      " does not give its last return");
  }
  record.add_policy(policy.learner());
  return record;
}

}  // namespace

RunSettings load_settings(const fs::path& folder, const Catalogue& catalogue) {
  const fs::path file = folder / kSettingsFile;
  if (!fs::exists(file)) {
    throw UsageError(folder.string() + " holds no " + kSettingsFile +
                     "; give the folder of one run that did not diverge");
  }
  const Options options = Options::from_saved(read_text(file), file.string());
  for (const char* name : {"env", "algo", "seed", "arithmetic"}) {
    if (options.given().contains(name)) continue;
    throw UsageError(file.string() + " names no " + name + ", so " + folder.string() +
                     " is not a run's folder; choose another");
  }
  return RunSettings::read_all(options, catalogue);
}

std::int64_t check_settings(Archive& archive, const RunSettings& settings, const fs::path& file) {
  std::string text;
  archive(text);
  const RunSettings stored = RunSettings::parse(text, file.string(), *settings.catalogue);
  if (const std::string difference = settings.difference_from(stored); !difference.empty()) {
    throw UsageError(file.string() + " belongs to another run: " + difference + ". Move it away");
  }
  return stored.loop.steps;
}

void require_room(const fs::path& folder, const RunSettings& settings) {
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw UsageError(folder.string() + " is a file; --out needs a folder");
  }
  if (fs::exists(folder / "records" / "paper") || fs::exists(folder / "records" / "sweep")) {
    throw UsageError(folder.string() + " holds many runs, and is not a run's folder; choose another --out");
  }
  const bool started = fs::exists(folder / kSettingsFile);
  const std::string difference =
      started ? settings.difference_from(load_settings(folder, *settings.catalogue)) : "";
  if (!difference.empty()) {
    throw UsageError(folder.string() + " holds another run: " + difference +
                     ". Choose another --out, or remove the folder");
  }
  std::map<std::string, std::string> starts = {{kCurveFile, "step,return"}, {kLongerCurveFile, "step,return"},
                                               {kRecordFile, kRecordMark},  {kPolicyFile, "ddma "},
                                               {kBestFile, "ddma "},        {kProbesFile, "ddma "},
                                               {kPretrainedFile, "ddma "}};
  for (const auto& [name, text] : shown_tables(settings, *settings.env, Experts(settings))) {
    starts[name + ".csv"] = text.substr(0, text.find('\n'));
  }
  for (const auto& [name, start] : starts) {
    if (!started && fs::exists(folder / name)) refuse_to_replace(folder / name);
    require_replaceable(folder / name, {start});
  }
  std::error_code absent;
  for (const fs::path& file : fs::directory_iterator(folder, absent)) {
    const bool is_checkpoint =
        file.filename().string().starts_with("checkpoint-") && file.extension() == ".bin";
    if (is_checkpoint) require_replaceable(file, {"ddma "});
  }
}

bool was_finished(const fs::path& folder) {
  return fs::exists(folder / kRecordFile) || fs::exists(folder / kPolicyFile);
}

// All are written before any replaces a shorter run's, which so survives a full disk. The settings go first
// and the policy last: the run is finished only while their budgets agree.
void save_results(const fs::path& folder, Run& run, const Record& record) {
  const RunSettings& settings = run.settings();
  Training& training = run.training();
  std::vector<fs::path> written;
  const auto staged = [&](const std::string& name) { return written.emplace_back(folder / (name + ".new")); };
  write_text(staged(kSettingsFile), settings.text());
  write_text(staged(kCurveFile), training.curve());
  for (const auto& [name, text] : shown_tables(settings, training.env(), run.experts())) {
    write_text(staged(name + ".csv"), text);
  }
  if (settings.recipe.pretraining) save_pretrained(staged(kPretrainedFile), settings, run.experts());
  if (Training::Best best = training.best(); !best.policy.empty()) {
    save_archive(staged(kBestFile), "policy", 1, [&](Archive& archive) {
      archive(settings.with_steps(best.step).text(), std::span(best.policy));
    });
  }
  if (!settings.recipe.legend.empty()) {
    save_archive(staged(kProbesFile), "critics", 2, [&](Archive& archive) {
      archive(settings.text());
      training.learner().probe_state(archive);
    });
  }
  write_text(staged(kRecordFile), record.text());
  save_archive(staged(kPolicyFile), "policy", 1, [&](Archive& archive) {
    archive(settings.text());
    training.learner().policy_state(archive);
  });
  for (const fs::path& file : written) replace_file(file, fs::path(file).replace_extension());
  flush_folder(folder);
}

void save_divergence(const fs::path& folder, Run& run, const Record& record) {
  write_text(divergence_file(folder, run.settings()).replace_extension("csv"), run.training().curve());
  write_text(divergence_file(folder, run.settings()), record.text());
  flush_folder(folder);
  if (was_finished(folder)) return;
  fs::remove(folder / kCurveFile);
  fs::remove(folder / kSettingsFile);
}

std::optional<Record> load_finished(const fs::path& folder, const Catalogue& catalogue) {
  if (!fs::exists(folder / kPolicyFile)) return std::nullopt;
  const StoredPolicy policy(folder, catalogue);
  if (policy.step() != policy.settings().loop.steps) return std::nullopt;
  try {
    if (!fs::exists(folder / kRecordFile)) return record_from_files(folder, policy);
    Record record = Record::load(folder / kRecordFile, catalogue);
    const auto foreign = [&](const std::string& name) {
      return DamagedFile((folder / name).string() + " is damaged, or another run's");
    };
    if (record.settings.text() != policy.settings().text()) throw foreign(kRecordFile);
    if (load_returns(folder / kCurveFile) != record.returns) throw foreign(kCurveFile);
    return record;
  } catch (const UsageError& unreadable) {
    throw DamagedFile(unreadable.what());
  }
}

std::vector<Record> load_results(const fs::path& folder, const Catalogue& catalogue) {
  std::vector<Record> records;
  if (!fs::is_directory(folder)) return records;
  if (std::optional<Record> finished = load_finished(folder, catalogue)) {
    records.push_back(std::move(*finished));
  }
  for (const fs::path& file : fs::directory_iterator(folder)) {
    const bool is_record = file.filename().string().starts_with(kDiverged) && file.extension() == ".txt";
    if (is_record) records.push_back(Record::load(file, catalogue));
  }
  return records;
}

std::optional<Record> load_result(const fs::path& folder, const RunSettings& settings) {
  for (Record& record : load_results(folder, *settings.catalogue)) {
    const std::int64_t steps = record.settings.loop.steps, wanted = settings.loop.steps;
    const bool serves = record.has("divergence") ? steps == wanted : steps >= wanted;
    if (serves && record.settings.identity() == settings.identity()) return std::move(record);
  }
  return std::nullopt;
}

StoredPolicy::StoredPolicy(const fs::path& folder, const Catalogue& catalogue, bool best)
    : settings_(load_settings(folder, catalogue)),
      experts_(settings_),
      work_(*settings_.env, 0, Rng(0), experts_.each),
      learner_(settings_.recipe.make(work_)) {
  if (!fs::exists(folder / kPolicyFile) && !(best && fs::exists(folder / kBestFile))) {
    load_unfinished(folder, best);
    return;
  }
  const fs::path file = folder / (best ? kBestFile : kPolicyFile);
  if (!fs::exists(file)) throw UsageError(folder.string() + " has no " + kBestFile + "; leave --best out");
  load_archive(file, "policy", [&](Archive& archive) {
    step_ = check_settings(archive, settings_, file);
    learner_->policy_state(archive);
  });
}

void StoredPolicy::load_unfinished(const fs::path& folder, bool best) {
  const std::unique_ptr<Run> run =
      load_checkpoint(folder, settings_, [](const std::string& damage) { throw DamagedFile(damage); });
  if (!run || run->pretraining() || (best && run->training().best().policy.empty())) {
    throw UsageError(folder.string() + " holds no " + kPolicyFile + ", and no checkpoint with the team's " +
                     (best ? "best " : "") + "policy; let the run train further");
  }
  Training& training = run->training();
  step_ = best ? training.best().step : training.steps();
  const auto latest = [&](Archive& archive) { training.learner().policy_state(archive); };
  load_state_bytes(best ? training.best().policy : state_bytes(latest),
                   [&](Archive& archive) { learner_->policy_state(archive); });
  load_state_bytes(state_bytes([&](Archive& archive) { training.learner().probe_state(archive); }),
                   [&](Archive& archive) { learner_->probe_state(archive); });
  has_probes_ = true;
}

void StoredPolicy::load_probes(const fs::path& folder) {
  const fs::path file = folder / kProbesFile;
  if (has_probes_) return;
  if (!fs::exists(file)) {
    throw UsageError(file.string() +
                     " is missing, as in a run of format 1. Train the run again in a new folder");
  }
  load_archive(file, "critics", [&](Archive& archive) {
    archive.require(check_settings(archive, settings_, file) == step_);
    learner_->probe_state(archive);
  });
}

}  // namespace ddma
