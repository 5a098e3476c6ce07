#include "experiments/job.h"

#include <algorithm>
#include <chrono>
#include <map>

#include "core/errors.h"
#include "core/files.h"
#include "core/system.h"
#include "experiments/checkpoints.h"
#include "experiments/footprint.h"
#include "experiments/pretrained.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;
using Seconds = std::chrono::duration<double>;
using Timer = std::chrono::steady_clock;

// Whether the folder's results reach the budget. Throws DamagedFile if one of them is lost or damaged.
bool has_results(const Job& job) {
  if (!fs::exists(job.folder / kPolicyFile)) return false;
  const StoredPolicy policy(job.folder);
  if (!policy.is_current()) return false;
  try {
    RunTables::load(job.folder, policy.settings());
  } catch (const UsageError& unreadable) {
    throw DamagedFile(unreadable.what());
  }
  return policy.settings().loop.steps >= job.settings.loop.steps;
}

void require_same_run(const Job& job) {
  const std::string remedy = ". Choose another --out, or remove the folder";
  if (fs::exists(job.folder) && !fs::is_directory(job.folder)) {
    throw UsageError(job.folder.string() + " is a file; --out needs a folder");
  }
  if (fs::exists(job.folder / kSettingsFile)) {
    const std::string difference = job.settings.difference_from(load_settings(job.folder));
    if (!difference.empty()) {
      throw UsageError(job.folder.string() + " holds another run: " + difference + remedy);
    }
  } else if (fs::exists(job.folder / kCurveFile) || fs::exists(job.folder / kPolicyFile)) {
    throw UsageError(job.folder.string() + " holds results but no " + kSettingsFile + remedy);
  }
}

// Retraining must not replace a curve with a shorter one.
Job at_least_as_long_as_stored(const Job& job) {
  if (!fs::exists(job.folder / kCurveFile)) return job;
  const std::int64_t steps = std::max(job.settings.loop.steps, load_settings(job.folder).loop.steps);
  Options options = Options::from_lines(job.settings.text(), kSettingsFile);
  options.set("steps", to_text(steps));
  return {RunSettings::read_all(options), job.folder};
}

// Returns false if a stop signal came first.
bool train_to_the_end(const Job& job, const JobHooks& hooks) {
  const std::unique_ptr<Run> run = resume_run(job.folder, job.settings, hooks.warn);
  Timer::time_point saved = Timer::now();
  const auto budget = static_cast<double>(job.settings.loop.steps + 1);
  if (!fs::exists(job.folder / kCurveFile)) write_text(job.folder / kSettingsFile, job.settings.text());
  for (unsigned count = 0; !run->finished(); ++count) {
    const bool stopping = stop_signal() != 0;
    const bool look = count % 16 == 0;  // the clock is slow beside a step on the grid
    if (stopping || (look && Seconds(Timer::now() - saved).count() >= hooks.checkpoint_seconds)) {
      save_checkpoint(job.folder, *run);
      if (stopping) return false;
      saved = Timer::now();
    }
    if (look) hooks.progress(static_cast<double>(run->team_steps()) / budget);
    run->step();
  }
  save_results(job.folder, *run);
  remove_checkpoints(job.folder, job.settings.loop.steps);
  for (const std::string& failure : RunTables::load(job.folder, job.settings).failed_pretrainings) {
    hooks.warn(job.settings.title() + ": " + failure);
  }
  return true;
}

}  // namespace

std::vector<Job> longest_first(const std::vector<Job>& jobs) {
  std::multimap<double, const Job*, std::greater<>> by_cost;
  for (const Job& job : jobs) by_cost.emplace(estimate_footprint(job.settings).flops, &job);
  std::vector<Job> sorted;
  for (const auto& [cost, job] : by_cost) sorted.push_back(*job);
  return sorted;
}

bool is_finished(const Job& job) {
  require_current_arithmetic(job.settings, "the settings are for",
                             "remove that setting to train with this one");
  require_same_run(job);
  load_pretrained(job.settings);
  try {
    return has_results(job) && spent_checkpoints(job.folder, load_settings(job.folder)).empty();
  } catch (const DamagedFile&) {
    return false;  // `train` names it
  }
}

bool train(const Job& asked, const JobHooks& hooks) {
  const FolderLock lock(asked.folder);
  require_same_run(asked);
  remove_partial_checkpoints(asked.folder);
  const Job job = at_least_as_long_as_stored(asked);
  try {
    if (has_results(asked)) {
      for (const fs::path& file : spent_checkpoints(job.folder, job.settings)) fs::remove(file);
      return true;
    }
  } catch (const DamagedFile& damage) {
    hooks.warn(std::string(damage.what()) + "; training the run again");
  }
  try {
    return train_to_the_end(job, hooks);
  } catch (const Diverged&) {
    // It would only diverge again, so the folder is left free for other settings.
    remove_checkpoints(job.folder, job.settings.loop.steps);
    if (!fs::exists(job.folder / kCurveFile)) fs::remove(job.folder / kSettingsFile);
    throw;
  }
}

}  // namespace ddma
