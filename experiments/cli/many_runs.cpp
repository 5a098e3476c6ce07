// reproduce and sweep. Every refusal comes before the folder is touched.
#include <algorithm>
#include <iostream>

#include "core/system.h"
#include "experiments/batch/scheduler.h"
#include "experiments/batch/sweep.h"
#include "experiments/cli/commands.h"
#include "experiments/report/curve_plot.h"
#include "experiments/report/report.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

// The flags that reproduce and sweep share.
struct BatchFlags {
  BatchFlags(Options& flags, const std::string& usual_seeds, const std::string& usual_folder) {
    extent.quick = flags.boolean("quick", false, "2 seeds, at a small budget");
    extent.seeds =
        flags.integer("seeds", extent.quick ? 2 : 0, {1, 1000}, "how many; by default " + usual_seeds);
    extent.first_seed = flags.count("first-seed", 1, {0, kMaxSeed}, "the first of them");
    out = flags.text("out", "", "folder; by default " + usual_folder);
    only_list = flags.boolean("list", false, "train nothing, and print a command for each missing run");
    scheduling = SchedulerSettings::read(flags);
  }

  fs::path folder(const std::string& name) const {
    return out.empty() ? "results/" + name + (extent.quick ? "-quick" : "") : out;
  }

  Extent extent;
  std::string out;
  bool only_list;
  SchedulerSettings scheduling{};
};

// The command chooses these itself. A settings file may hold them all the same, as every run's does.
void drop_chosen(Options& settings, const Strings& names, const std::string& remedy) {
  for (const std::string& name : names) {
    const auto given = settings.remove(name);
    if (given && given->place.empty()) throw UsageError("--" + name + " does not apply here; " + remedy);
  }
}

// A command that needs nothing but the program.
std::string shell_line(const Job& job, bool keep_state) {
  Strings words = {shell_quote(executable_path().string()), "train"};
  for (const Setting& setting : job.settings.declared) {
    const bool always = contains({"protocol", "seed", "steps", "arithmetic"}, setting.name);
    if (always || setting.changed()) words.push_back("--" + setting.name + " " + shell_quote(setting.value));
  }
  if (keep_state) words.emplace_back("--keep-state");
  return join(words, " ") + " --out " + shell_quote(fs::weakly_canonical(fs::absolute(job.folder)).string());
}

int hand_out(std::vector<Job> jobs, ResultsFolder& folder, const std::string& shelf, bool keep_state,
             const Call& call) {
  sort_longest_first(jobs);
  for (const Job& job : jobs) check_job(job);
  const FolderLock lock(folder.path());
  for (const Job& job : jobs) {
    std::cout << shell_line(job, keep_state) << "\n";
    folder.add_listed(job, shelf);
  }
  flush_output();
  write_report(folder, Report(folder, call.figures));  // it may have taken in runs that came back
  print_problems(folder.problems());
  return 0;
}

// Each record is filed as its run ends, and the report is brought up to date as each task's runs do.
int train_all(const Scheduler& scheduler, const std::vector<Job>& jobs, ResultsFolder& folder,
              const std::string& shelf, const Call& call) {
  std::map<const Task*, std::size_t> left;
  for (const Job& job : jobs) ++left[job.settings.task];
  return scheduler.run([&](const Job& job, const Record& record) {
    draw_picture(job, record);
    folder.add(record, shelf);
    folder.save();
    if (--left[job.settings.task] > 0) return;
    left.erase(job.settings.task);
    if (!left.empty()) write_report(folder, Report(folder, call.figures));
  });
}

// `figures` are those that the runs may be drawn in.
int carry_out(const std::vector<WantedRun>& wanted, const std::string& shelf,
              const std::vector<Figure>& figures, const fs::path& path, const BatchFlags& batch,
              const Call& call) {
  ResultsFolder folder(path, call.catalogue);
  require_room_for_report(folder, figures);
  std::vector<Job> jobs;
  int longer = 0;
  for (const WantedRun& run : wanted) {
    folder.require_fit(run.settings, shelf);
    const Job job = {run.settings, folder.run_folder(run.settings, run.name)};
    const Record* const found = folder.find(run.settings, run.needs);
    if (found != nullptr && found->settings.loop.steps > run.settings.loop.steps) ++longer;
    if (found != nullptr && !needs_repair(job)) continue;
    require_room_for_picture(jobs.emplace_back(job));
  }
  if (batch.only_list) return hand_out(jobs, folder, shelf, batch.scheduling.keep_state, call);

  const Scheduler scheduler(jobs, batch.scheduling, wanted.size() - jobs.size());
  const FolderLock lock(path);
  if (longer > 0) {
    std::cerr << longer
              << " run(s) are finished at a longer budget, and are not trained again. To compare "
                 "all at one budget, give that --steps, or a new --out.\n";
  }
  int failures = train_all(scheduler, jobs, folder, shelf, call);
  for (const WantedRun& run : wanted) {
    const Record* const record = folder.find(run.settings, {});
    if (record == nullptr) continue;
    if (record->diverged_by(run.settings.loop.steps)) {
      ++failures;
      print_problems({record->divergence() + "; try lower rates"});
    }
    folder.add(*record, shelf);  // it may have been finished for the other command
  }
  folder.collect_listed();
  folder.inspect_runs();
  publish(folder, Report(folder, call.figures));
  print_problems(folder.problems());
  return failures > 0 ? 1 : 0;
}

}  // namespace

Work reproduce_command(Options& flags) {
  const BatchFlags batch(flags, "20 in the corridor, and 4 elsewhere", "results/<protocol>[-quick]");
  return [=](const Call& call) {
    if (call.figures.empty()) throw UsageError("this program lists no figures; use `sweep`");
    Strings names;
    for (const std::string& word : call.words) {
      if (find_named(call.figures, names.emplace_back(normal_name(word))) != nullptr) continue;
      throw UsageError("there is no figure '" + word + "'. Valid: " + join(names_of(call.figures), ", "));
    }
    Options settings = call.settings();
    drop_chosen(settings, {"env", "algo", "seed"},
                "name figures and --seeds, or use `ddma train` or `ddma sweep`");
    Sweep sweep(call.catalogue, settings, batch.extent);
    Strings tasks;
    for (const Figure& figure : call.figures) {
      if (!names.empty() && !contains(names, figure.name)) continue;
      tasks.push_back(figure.task);
      for (const std::string& method : figure.methods) sweep.add(figure.task, method, figure.plot.needs);
    }
    std::vector<Figure> figures = call.figures;
    std::erase_if(figures, [&](const Figure& figure) { return !contains(tasks, figure.task); });
    const std::vector<WantedRun> runs = sweep.runs();
    return carry_out(runs, kPaperShelf, figures, batch.folder(runs[0].settings.protocol), batch, call);
  };
}

Work sweep_command(Options& flags) {
  BatchFlags batch(flags, "4", "results/sweep");
  if (batch.extent.seeds == 0) batch.extent.seeds = 4;
  return [=](const Call& call) {
    Options settings = call.settings(true);
    drop_chosen(settings, {"seed"}, "use --seeds and --first-seed");
    Sweep sweep(call.catalogue, settings, batch.extent);
    const Strings misfits = sweep.add_combinations();
    const std::vector<WantedRun> runs = sweep.runs();
    for (const std::string& misfit : misfits) std::cerr << "Skipped, as " << misfit << ".\n";
    std::vector<Figure> figures;
    for (const WantedRun& run : runs) {
      const Figure figure = sweep_figure(run.settings.task->name);
      if (find_named(figures, figure.name) == nullptr) figures.push_back(figure);
    }
    return carry_out(runs, kSweepShelf, figures, batch.folder("sweep"), batch, call);
  };
}

}  // namespace ddma
