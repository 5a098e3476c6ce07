#include "experiments/store/checkpoints.h"

#include <map>

#include "core/files.h"
#include "experiments/store/run_folder.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

fs::path checkpoint_file(const fs::path& folder, std::int64_t step) {
  return folder / ("checkpoint-" + to_text(step) + ".bin");
}

// By step, latest first.
std::map<std::int64_t, fs::path, std::greater<>> checkpoints_within(const fs::path& folder,
                                                                    std::int64_t budget) {
  std::map<std::int64_t, fs::path, std::greater<>> found;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string number = split(entry.path().stem().string(), '-').back();
    const auto step = static_cast<std::int64_t>(parse_count(number).value_or(0));
    if (entry.path() == checkpoint_file(folder, step) && step <= budget) found[step] = entry;
  }
  return found;
}

bool leads_past(const fs::path& file, const RunSettings& settings) {
  std::int64_t budget = 0;
  try {
    load_archive(file, "checkpoint", [&](Archive& archive) {
      budget = check_settings(archive, settings, file);
      archive.skip_rest();
    });
  } catch (const DamagedFile&) {
    return false;
  }
  return budget > settings.loop.steps;
}

void save_state(const fs::path& file, Run& run) {
  save_archive(file, "checkpoint", 2, [&](Archive& archive) { archive(run.settings().text(), run); });
  flush_folder(file.parent_path());
}

}  // namespace

void save_checkpoint(const fs::path& folder, Run& run) {
  const fs::path file = checkpoint_file(folder, run.team_steps());
  save_state(file, run);
  for (const auto& [step, older] : checkpoints_within(folder, run.settings().loop.steps)) {
    if (older != file) fs::remove(older);
  }
}

void save_last_checkpoint(const fs::path& folder, Run& run) { save_state(folder / kLastCheckpoint, run); }

std::unique_ptr<Run> load_checkpoint(const fs::path& folder, const RunSettings& settings,
                                     const Warn& damaged) {
  auto checkpoints = checkpoints_within(folder, settings.loop.steps);
  const fs::path last = folder / kLastCheckpoint;
  if (fs::exists(last) && !leads_past(last, settings)) checkpoints[-1] = last;
  for (const auto& checkpoint : checkpoints) {
    const fs::path& file = checkpoint.second;
    auto run = std::make_unique<Run>(settings);
    try {
      load_archive(file, "checkpoint", [&](Archive& archive) {
        check_settings(archive, settings, file);
        archive(*run);
      });
      return run;
    } catch (const DamagedFile& damage) {
      damaged(damage.what());
    }
  }
  return nullptr;
}

std::vector<fs::path> spent_checkpoints(const fs::path& folder, const RunSettings& ended, bool went_through) {
  std::vector<fs::path> spent;
  for (const auto& [step, file] : checkpoints_within(folder, ended.loop.steps)) {
    if (went_through || !leads_past(file, ended)) spent.push_back(file);
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with("checkpoint-") && name.ends_with(".bin.partial")) spent.push_back(entry);
  }
  return spent;
}

}  // namespace ddma
