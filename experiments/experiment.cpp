#include "experiments/experiment.h"

#include <map>
#include <set>

#include "core/system.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

// The folder must be locked: another process may have changed its plan since it was checked.
Plan add_to_folder(const Plan& asked, const fs::path& folder) {
  Plan plan = asked.merged_with_stored(folder);
  plan.save(folder);
  return plan;
}

std::string shell_line(const Job& job) {
  Strings words = {shell_quote(executable_path().string()), "train"};
  for (const Setting& setting : job.settings.declared) {
    const bool always = contains({"protocol", "seed", "steps", "arithmetic"}, setting.name);
    if (always || setting.value != setting.default_value) {
      words.push_back("--" + setting.name + " " + shell_quote(setting.value));
    }
  }
  return join(words, " ") + " --out " + shell_quote(job.folder.string());
}

}  // namespace

Outcome carry_out(const Plan& asked, const fs::path& folder, const SchedulerSettings& scheduling) {
  asked.merged_with_stored(folder);  // for its refusals
  const Scheduler scheduler(asked.jobs(folder), scheduling);
  const FolderLock lock(folder);
  const Plan plan = add_to_folder(asked, folder);

  std::set<std::string> pending;
  for (const Job& job : scheduler.pending()) pending.insert(job.folder.filename().string());
  std::map<std::string, std::set<std::string>> awaited;  // by figure
  for (const PlanRow& row : asked.rows) {
    if (pending.contains(row.run)) awaited[row.figure].insert(row.run);
  }
  const int failures = scheduler.run([&](const Job& job) {
    for (auto& [figure, runs] : awaited) {
      if (runs.erase(job.folder.filename().string()) > 0 && runs.empty()) write_figure(folder, plan, figure);
    }
  });
  if (stop_signal() != 0) return {failures, std::nullopt};
  return {failures, write_report(folder, plan)};
}

Strings hand_out(const Plan& asked, const fs::path& folder) {
  asked.merged_with_stored(folder);  // for its refusals
  Strings commands;
  for (const Job& job : longest_first(asked.jobs(fs::weakly_canonical(fs::absolute(folder))))) {
    is_finished(job);  // for its refusals
    commands.push_back(shell_line(job));
  }
  const FolderLock lock(folder);
  add_to_folder(asked, folder);
  return commands;
}

}  // namespace ddma
