#include "experiments/job.h"

#include <algorithm>
#include <chrono>
#include <map>

#include "core/csv.h"
#include "core/errors.h"
#include "core/files.h"
#include "core/system.h"
#include "envs/corridor.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;
using Seconds = std::chrono::duration<double>;
using Timer = std::chrono::steady_clock;

// Checkpoints are named by step, so one from past a shorter budget survives for the longer budget.
fs::path checkpoint_file(const fs::path& folder, std::int64_t step) {
  return folder / ("checkpoint-" + to_text(step) + ".bin");
}

// The checkpoints within the job's budget, latest first.
std::map<std::int64_t, fs::path, std::greater<>> usable_checkpoints(const Job& job) {
  std::map<std::int64_t, fs::path, std::greater<>> found;
  for (const fs::directory_entry& entry : fs::directory_iterator(job.folder)) {
    const std::string number = split(entry.path().stem().string(), '-').back();
    const auto step = static_cast<std::int64_t>(parse_count(number).value_or(0));
    if (entry.path() == checkpoint_file(job.folder, step) && step <= job.settings.loop.steps)
      found[step] = entry;
  }
  return found;
}

StateList with_settings(const Job& job, const fs::path& file, const StateList& state) {
  return [=, &job](Archive& archive) {
    settings_state(archive, job.settings, file);
    state(archive);
  };
}

void save_checkpoint(const Job& job, Run& run) {
  const fs::path file = checkpoint_file(job.folder, run.team_steps());
  save_archive(file, "checkpoint", with_settings(job, file, [&](Archive& archive) { archive(run); }));
  for (const auto& [step, older] : usable_checkpoints(job)) {
    if (older != file) fs::remove(older);
  }
}

std::unique_ptr<Run> resume(const Job& job, const JobHooks& hooks) {
  for (const auto& checkpoint : usable_checkpoints(job)) {
    const fs::path& file = checkpoint.second;
    auto run = std::make_unique<Run>(job.settings, load_pretrained(job.settings));
    try {
      load_archive(file, "checkpoint", with_settings(job, file, [&](Archive& archive) { archive(*run); }));
      return run;
    } catch (const DamagedFile& damage) {
      hooks.warn(std::string(damage.what()) + "; training without it");
    }
  }
  return std::make_unique<Run>(job.settings, load_pretrained(job.settings));
}

std::string visits_text(const Corridor& corridor) {
  std::string text = "row,col,visits\n";
  const int cols = corridor.grid().cols();
  for (int cell = 0; cell < corridor.grid().size(); ++cell) {
    text += csv_line({to_text(cell / cols), to_text(cell % cols), to_text(corridor.visits()[cell])});
  }
  return text;
}

// All are written before any replaces a shorter run's, which so survives a full disk. The settings go first
// and the policy last: the run is finished only while their budgets agree.
void save_results(const Job& job, Run& run) {
  std::vector<fs::path> written;
  const auto staged = [&](const char* name) { return written.emplace_back(job.folder / name += ".new"); };
  write_text(staged(kSettingsFile), job.settings.text());
  write_text(staged(kCurveFile), run.training().curve());
  if (const auto* corridor = dynamic_cast<const Corridor*>(&run.training().env())) {
    write_text(staged(kVisitsFile), visits_text(*corridor));
  }
  if (job.settings.pretraining) {
    write_text(staged(kPretrainingFile), run.experts().scores);
    // Its bytes leave out the budget, so runs that borrow it still can after this one is lengthened.
    RunSettings unbudgeted = job.settings;
    std::erase_if(unbudgeted.declared, [](const Setting& setting) { return setting.name == "steps"; });
    save_archive(staged(kPretrainedFile), "pretrained",
                 [&](Archive& archive) { archive(unbudgeted.text(), run.experts()); });
  }
  const fs::path policy = staged(kPolicyFile);
  save_archive(policy, "policy", with_settings(job, policy, [&](Archive& archive) {
                 run.training().learner().policy_state(archive);
               }));
  for (const fs::path& file : written) fs::rename(file, fs::path(file).replace_extension());
}

void remove_leftovers(const Job& job) {
  for (const auto& [step, file] : usable_checkpoints(job)) fs::remove(file);
}

void remove_partial_checkpoints(const Job& job) {
  for (const fs::directory_entry& entry : fs::directory_iterator(job.folder)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with("checkpoint-") && name.ends_with(".bin.partial")) fs::remove(entry);
  }
}

// The budget of the results in the folder, or −1. Throws DamagedFile if one of them is lost or damaged.
std::int64_t finished_steps(const Job& job) {
  if (!fs::exists(job.folder / kPolicyFile)) return -1;
  const StoredPolicy policy(job.folder);
  if (policy.steps() != policy.settings().loop.steps) return -1;
  try {
    load_curve(job.folder, policy.settings());
    failed_pretrainings(job.folder, policy.settings());
    if (dynamic_cast<const Corridor*>(job.settings.env.get()) != nullptr)
      read_csv(job.folder / kVisitsFile, {"row"});
  } catch (const UsageError& unreadable) {
    throw DamagedFile(unreadable.what());
  }
  return policy.steps();
}

void require_same_run(const Job& job) {
  const std::string remedy = ". Choose another --out, or remove the folder";
  if (fs::exists(job.folder) && !fs::is_directory(job.folder)) {
    throw UsageError(job.folder.string() + " is a file; --out needs a folder");
  }
  if (fs::exists(job.folder / kSettingsFile)) {
    const std::string difference = job.settings.difference_from(load_settings(job.folder));
    if (!difference.empty())
      throw UsageError(job.folder.string() + " holds another run: " + difference + remedy);
  } else if (fs::exists(job.folder / kCurveFile) || fs::exists(job.folder / kPolicyFile)) {
    throw UsageError(job.folder.string() + " holds results but no " + kSettingsFile + remedy);
  }
}

// Retraining must not replace a curve with a shorter one.
Job at_least_as_long_as_stored(const Job& job) {
  if (!fs::exists(job.folder / kCurveFile)) return job;
  const RunSettings stored = load_settings(job.folder);
  return stored.loop.steps > job.settings.loop.steps ? Job{stored, job.folder} : job;
}

bool train_locked(const Job& job, const JobHooks& hooks) {
  if (!fs::exists(job.folder / kCurveFile)) write_text(job.folder / kSettingsFile, job.settings.text());
  const std::unique_ptr<Run> run = resume(job, hooks);
  Timer::time_point saved = Timer::now();
  const auto budget = static_cast<double>(job.settings.loop.steps + 1);
  for (unsigned count = 0; !run->finished(); ++count) {
    const bool stopping = stop_signal() != 0;
    const bool look = count % 16 == 0;  // the clock is slow beside a step on the grid
    if (stopping || (look && Seconds(Timer::now() - saved).count() >= hooks.checkpoint_seconds)) {
      save_checkpoint(job, *run);
      if (stopping) return false;
      saved = Timer::now();
    }
    if (look) hooks.progress(static_cast<double>(run->team_steps()) / budget);
    run->step();
  }
  save_results(job, *run);
  for (const std::string& failure : failed_pretrainings(job.folder, job.settings)) hooks.warn(failure);
  return true;
}

}  // namespace

void sort_longest_first(std::vector<Job>& jobs) {
  std::stable_sort(jobs.begin(), jobs.end(), [](const Job& a, const Job& b) {
    return estimate_footprint(a.settings).flops > estimate_footprint(b.settings).flops;
  });
}

bool is_finished(const Job& job) {
  if (job.settings.arithmetic != current_arithmetic()) {
    throw UsageError("the settings are for arithmetic " + to_text(job.settings.arithmetic) +
                     ", and this ddma has " + to_text(current_arithmetic()) +
                     "; remove that setting to train with this one");
  }
  require_same_run(job);
  load_pretrained(job.settings);
  try {
    return finished_steps(job) >= job.settings.loop.steps && usable_checkpoints(job).empty();
  } catch (const DamagedFile&) {
    return false;  // `train` names it
  }
}

bool train(const Job& job, const JobHooks& hooks) {
  const FolderLock lock(job.folder);
  require_same_run(job);
  remove_partial_checkpoints(job);
  bool finished = false;
  try {
    finished = finished_steps(job) >= job.settings.loop.steps;
  } catch (const DamagedFile& damage) {
    hooks.warn(std::string(damage.what()) + "; training the run again");
  }
  const Job whole = at_least_as_long_as_stored(job);
  try {
    if (!finished && !train_locked(whole, hooks)) return false;
  } catch (const Diverged&) {
    // It would only diverge again, so the folder is left free for other settings.
    remove_leftovers(whole);
    if (!fs::exists(job.folder / kCurveFile)) fs::remove(job.folder / kSettingsFile);
    throw;
  }
  remove_leftovers(whole);
  return true;
}

}  // namespace ddma
