#include "experiments/run_folder.h"

#include <algorithm>
#include <cmath>

#include "core/csv.h"
#include "core/errors.h"
#include "core/files.h"
#include "envs/corridor.h"
#include "experiments/pretrained.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

constexpr const char* kVisitsFile = "visits.csv";
constexpr const char* kPretrainingFile = "pretraining.csv";

std::string visits_text(const Corridor& corridor) {
  std::string text = "row,col,visits\n";
  const Grid& grid = corridor.grid();
  for (int cell = 0; cell < grid.size(); ++cell) {
    text +=
        csv_line({to_text(grid.row_of(cell)), to_text(grid.col_of(cell)), to_text(corridor.visits()[cell])});
  }
  return text;
}

std::vector<double> load_visits(const fs::path& file, const Grid& grid) {
  std::vector<double> visits;
  for (const Strings& row : read_csv(file, {"row", "col", "visits"})) {
    const int cell = static_cast<int>(visits.size());
    const double count = csv_number(file, row[2]);
    if (row[0] != to_text(grid.row_of(cell)) || row[1] != to_text(grid.col_of(cell))) break;
    if (count < 0) throw DamagedFile(file.string() + " has a negative count");
    visits.push_back(count);
  }
  if (std::ssize(visits) != grid.size()) {
    throw DamagedFile(file.string() + " is damaged: it does not fit the map");
  }
  return visits;
}

std::vector<CurvePoint> load_curve(const fs::path& file, const LoopSettings& loop) {
  std::vector<CurvePoint> curve;
  std::int64_t step = 0;
  for (const Strings& row : read_csv(file, {"step", "return"})) {
    if (row[0] != to_text(step)) break;
    curve.push_back({step, csv_number(file, row[1]), row[1]});
    step += loop.eval_every;
  }
  if (step <= loop.steps) throw DamagedFile(file.string() + " is damaged: it lacks step " + to_text(step));
  return curve;
}

void load_pretraining(const fs::path& file, RunTables& tables) {
  for (const Strings& row : read_csv(file, {"twin", "steps", "return", "random_return"})) {
    tables.pretraining_steps += std::llround(std::clamp(csv_number(file, row[1]), 0.0, 1e9));
    if (csv_number(file, row[2]) > csv_number(file, row[3])) continue;
    tables.failed_pretrainings.push_back("pre-training of twin " + row[0] + " ended at " + row[2] +
                                         ", no better than a random policy's " + row[3] +
                                         "; the run went on");
  }
}

}  // namespace

// All are written before any replaces a shorter run's, which so survives a full disk. The settings go first
// and the policy last: the run is finished only while their budgets agree.
void save_results(const fs::path& folder, Run& run) {
  const RunSettings& settings = run.settings();
  std::vector<fs::path> written;
  const auto staged = [&](const char* name) { return written.emplace_back(folder / name += ".new"); };
  write_text(staged(kSettingsFile), settings.text());
  write_text(staged(kCurveFile), run.training().curve());
  if (const Corridor* corridor = as_corridor(run.training().env())) {
    write_text(staged(kVisitsFile), visits_text(*corridor));
  }
  if (settings.pretraining) {
    write_text(staged(kPretrainingFile), run.experts().scores);
    save_pretrained(staged(kPretrainedFile), settings, run.experts());
  }
  save_archive(staged(kPolicyFile), "policy", [&](Archive& archive) {
    archive(settings.text());
    run.training().learner().policy_state(archive);
  });
  for (const fs::path& file : written) fs::rename(file, fs::path(file).replace_extension());
}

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

std::int64_t check_settings(Archive& archive, const RunSettings& settings, const fs::path& file) {
  std::string text;
  archive(text);
  const RunSettings stored = RunSettings::parse(text, file);
  if (const std::string difference = settings.difference_from(stored); !difference.empty()) {
    throw UsageError(file.string() + " belongs to another run: " + difference + ". Move it away");
  }
  return stored.loop.steps;
}

RunTables RunTables::load(const fs::path& folder, const RunSettings& settings) {
  RunTables tables = {load_curve(folder / kCurveFile, settings.loop), {}, {}};
  if (const Corridor* corridor = as_corridor(*settings.env)) {
    tables.visits = load_visits(folder / kVisitsFile, corridor->grid());
  }
  if (settings.pretraining) load_pretraining(folder / kPretrainingFile, tables);
  return tables;
}

StoredPolicy::StoredPolicy(const fs::path& folder)
    : settings_(load_settings(folder)),
      experts_(settings_),
      work_(settings_.spaces, 0, Rng(0)),
      learner_(make_learner(settings_.learner, experts_.policies, work_)) {
  const fs::path file = folder / kPolicyFile;
  if (!fs::exists(file)) throw UsageError(file.string() + " is missing; train the run to its end first");
  load_archive(file, "policy", [&](Archive& archive) {
    steps_ = check_settings(archive, settings_, file);
    learner_->policy_state(archive);
  });
}

}  // namespace ddma
