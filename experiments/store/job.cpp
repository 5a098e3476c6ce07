#include "experiments/store/job.h"

#include <algorithm>

#include "core/files.h"
#include "core/stopping.h"
#include "core/stopwatch.h"
#include "experiments/store/pretrained.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

std::unique_ptr<Run> resume_or_start(const Job& job, const JobHooks& hooks) {
  const auto damaged = [&](const std::string& damage) {
    hooks.say("warning: " + damage + "; training without it");
  };
  std::unique_ptr<Run> run = load_checkpoint(job.folder, job.settings, damaged);
  if (run) return run;
  const Job& source = hooks.sibling != nullptr ? *hooks.sibling : job;
  run = std::make_unique<Run>(job.settings, load_pretrained(source.folder, source.settings));
  if (!was_finished(job.folder)) return run;
  hooks.say(job.settings.title() + ": starting again from step 0" +
            (job.settings.recipe.pretraining && !run->pretraining() ? ", with its pre-training reused" : "") +
            ". A run made with --keep-state goes on from its end.");
  return run;
}

// Meanwhile it saves checkpoints, and the curve so far.
void train_to_the_end(Run& run, const fs::path& folder, const JobHooks& hooks) {
  const fs::path curve_file = folder / (was_finished(folder) ? kLongerCurveFile : kCurveFile);
  const auto budget = static_cast<double>(run.settings().loop.steps + 1);
  Stopwatch since_checkpoint, since_curve;
  std::size_t rows_shown = 0;
  const auto show_curve = [&] {
    if (run.training().returns().size() > rows_shown) write_text(curve_file, run.training().curve());
    rows_shown = run.training().returns().size();
    since_curve = {};
  };
  try {
    for (unsigned count = 0; !run.finished(); ++count, run.step()) {
      stop_if_asked();
      if (count % 16 != 0) continue;  // the clock is slow beside a step on the grid
      run.use_threads(hooks.threads());
      hooks.progress(static_cast<double>(run.team_steps()) / budget, run.training().returns());
      if (since_curve.seconds() >= 1 + 1e-4 * static_cast<double>(rows_shown)) show_curve();
      if (since_checkpoint.seconds() < hooks.checkpoint_seconds) continue;
      save_checkpoint(folder, run);
      since_checkpoint = {};
    }
  } catch (const Stopped& stop) {
    if (stop.state_is_whole) save_checkpoint(folder, run);
    show_curve();
    throw;
  }
}

// A closed training is never saved, as a longer budget could not go on from it.
Record finish(Run& run, const fs::path& folder, const JobHooks& hooks) {
  const fs::path last = folder / kLastCheckpoint;
  if (hooks.keep_state) save_last_checkpoint(folder, run);
  try {
    run.finish();
    Record record = Record::of_finished(run);
    save_results(folder, run, record);
    if (!hooks.keep_state) fs::remove(last);
    for (const std::string& failure : record.failed_pretrainings()) hooks.say("warning: " + failure);
    return record;
  } catch (const Stopped&) {
    if (!run.training().closed()) save_checkpoint(folder, run);
    throw;
  }
}

}  // namespace

std::optional<Record> check_job(const Job& job) {
  require_current_arithmetic(job.settings, "the settings are for",
                             "remove that setting to train with this one");
  require_room(job.folder, job.settings);
  load_borrowed(job.settings);
  try {
    std::optional<Record> record = load_result(job.folder, job.settings);
    return record && spent_checkpoints(job.folder, record->settings, false).empty() ? record : std::nullopt;
  } catch (const DamagedFile&) {
    return std::nullopt;  // `train` names it
  }
}

bool needs_repair(const Job& job) {
  try {
    return was_finished(job.folder) && !load_finished(job.folder, *job.settings.catalogue);
  } catch (const DamagedFile&) {
    return true;
  } catch (const UsageError&) {
    return false;  // another run's file, which `inspect_runs` names
  }
}

Record train(const Job& asked, const JobHooks& hooks) {
  const FolderLock lock(asked.folder);
  require_room(asked.folder, asked.settings);
  try {
    if (const std::optional<Record> record = load_result(asked.folder, asked.settings)) {
      for (const fs::path& file : spent_checkpoints(asked.folder, record->settings, false)) fs::remove(file);
      return *record;
    }
  } catch (const DamagedFile& damage) {
    hooks.say(std::string("warning: ") + damage.what() + "; training the run again");
  }
  Job job = asked;
  if (was_finished(job.folder)) {  // then training again must not replace its results with shorter ones
    const std::int64_t stored = load_settings(job.folder, *job.settings.catalogue).loop.steps;
    job.settings = job.settings.with_steps(std::max(job.settings.loop.steps, stored));
  }
  const std::unique_ptr<Run> run = resume_or_start(job, hooks);
  if (!was_finished(job.folder)) write_text(job.folder / kSettingsFile, job.settings.text());
  std::optional<Record> record;
  try {
    train_to_the_end(*run, job.folder, hooks);
    record = finish(*run, job.folder, hooks);
  } catch (const Diverged& cause) {
    record = Record::of_diverged(*run, cause.what());
    save_divergence(job.folder, *run, *record);
  }
  fs::remove(job.folder / kLongerCurveFile);
  for (const fs::path& file : spent_checkpoints(job.folder, job.settings, true)) fs::remove(file);
  return *record;
}

}  // namespace ddma
