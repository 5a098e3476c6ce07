#include "experiments/checkpoints.h"

#include <map>

#include "core/errors.h"
#include "experiments/pretrained.h"
#include "experiments/run_folder.h"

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

}  // namespace

void save_checkpoint(const fs::path& folder, Run& run) {
  const fs::path file = checkpoint_file(folder, run.team_steps());
  save_archive(file, "checkpoint", [&](Archive& archive) { archive(run.settings().text(), run); });
  for (const auto& [step, older] : checkpoints_within(folder, run.settings().loop.steps)) {
    if (older != file) fs::remove(older);
  }
}

std::unique_ptr<Run> resume_run(const fs::path& folder, const RunSettings& settings,
                                const std::function<void(const std::string&)>& warn) {
  for (const auto& checkpoint : checkpoints_within(folder, settings.loop.steps)) {
    const fs::path& file = checkpoint.second;
    auto run = std::make_unique<Run>(settings, load_pretrained(settings));
    try {
      load_archive(file, "checkpoint", [&](Archive& archive) {
        check_settings(archive, settings, file);
        archive(*run);
      });
      return run;
    } catch (const DamagedFile& damage) {
      warn(std::string(damage.what()) + "; training without it");
    }
  }
  return std::make_unique<Run>(settings, load_pretrained(settings));
}

void remove_checkpoints(const fs::path& folder, std::int64_t budget) {
  for (const auto& [step, file] : checkpoints_within(folder, budget)) fs::remove(file);
}

void remove_partial_checkpoints(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with("checkpoint-") && name.ends_with(".bin.partial")) fs::remove(entry);
  }
}

std::vector<fs::path> spent_checkpoints(const fs::path& folder, const RunSettings& finished) {
  std::vector<fs::path> spent;
  for (const auto& [step, file] : checkpoints_within(folder, finished.loop.steps)) {
    if (!leads_past(file, finished)) spent.push_back(file);
  }
  return spent;
}

}  // namespace ddma
