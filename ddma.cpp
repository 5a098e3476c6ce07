// The command line: subcommands, dispatch and exit codes.
//
// Exit codes: 0 done; 1 a run or a check failed; 2 the request was refused; 128 + n stopped by signal n.
#include <iostream>

#include "core/csv.h"
#include "core/errors.h"
#include "core/files.h"
#include "core/system.h"
#include "experiments/bench.h"
#include "experiments/catalogue.h"
#include "experiments/config.h"
#include "experiments/experiment.h"
#include "experiments/report/animation.h"
#include "experiments/report/tables.h"
#include "experiments/requests.h"
#include "experiments/smoke.h"
#include "experiments/verify.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

// A subcommand reads its flags and returns its work, so that --help can list the flags without doing any.
using Work = std::function<int(const Strings& words, const Options& other_flags)>;

struct Command {
  const char* name;
  const char* usage;
  Range<std::size_t> words;
  bool takes_settings;
  Work (*read)(Options& flags);
  const char* summary;
};

int stopped() {
  std::cerr << "Stopped. Run the same command again to go on from here.\n";
  return 128 + stop_signal();
}

Work train_command(Options& flags) {
  const std::string out =
      flags.text("out", "", "folder; by default results/runs/<env>-<algo>-<protocol>-seed<S>");
  const SchedulerSettings scheduling = SchedulerSettings::read(flags);
  return [=](const Strings&, const Options& rest) {
    const RunSettings s = RunSettings::read_all(gather_settings(rest));
    const std::string name = join({s.task->name, s.method->name, s.protocol, "seed" + to_text(s.seed)}, "-");
    const Job job = {s, out.empty() ? "results/runs/" + name : out};
    const Scheduler scheduler({job}, scheduling);
    if (scheduler.run([](const Job&) {}) > 0) return 1;
    if (stop_signal() != 0) return stopped();
    const CurvePoint last = RunTables::load(job.folder, s).curve.back();
    std::cout << s.title() << (scheduler.pending().empty() ? ", was already trained" : "") << ": return "
              << last.digits << " at step " << last.step << "\nThe files are in " << job.folder.string()
              << "\n";
    return 0;
  };
}

void print_report(const fs::path& folder, const ReportSummary& summary) {
  std::cout << summary.text << "\nThe files are in " << folder.string() << "; start with index.html\n";
  for (const std::string& problem : summary.problems) std::cerr << "ddma: " << problem << "\n";
}

template <bool Sweep>
Work experiment_command(Options& flags) {
  Extent extent;
  extent.quick = flags.boolean("quick", false, "2 seeds, with 20,000 particle and 50,000 corridor steps");
  extent.seeds = flags.integer("seeds", extent.quick ? 2 : extent.seeds, {1, 1000}, "how many seeds");
  extent.first_seed = flags.count("first-seed", 1, {0, kMaxSeed}, "the first of them");
  const std::string usual = Sweep ? "results/sweep" : "results/<protocol>[-quick]";
  const std::string out = flags.text("out", "", "folder; by default " + usual);
  const bool only_list = flags.boolean("list", false, "write the plan, and print a command for each run");
  const SchedulerSettings scheduling = SchedulerSettings::read(flags);
  return [=](const Strings& figures, const Options& rest) {
    const Options settings = gather_settings(rest);
    const Plan plan = Sweep ? plan_sweep(settings, extent) : plan_reproduction(figures, settings, extent);
    const std::string name = Sweep ? "sweep" : plan.job(plan.rows[0], "").settings.protocol;
    const fs::path folder = out.empty() ? "results/" + name + (extent.quick ? "-quick" : "") : out;
    if (only_list) {
      std::cout << join(hand_out(plan, folder), "\n") << "\n";
      return 0;
    }
    const Outcome outcome = carry_out(plan, folder, scheduling);
    if (!outcome.report) return stopped();
    print_report(folder, *outcome.report);
    return outcome.failed_runs > 0 ? 1 : 0;
  };
}

Work report_command(Options& flags) {
  const std::string json =
      flags.text("marl-eval", "", "also write the curves to this JSON file, for marl-eval");
  return [=](const Strings& words, const Options&) {
    const Plan plan = Plan::load(words[0]);
    const ReportSummary summary = write_report(words[0], plan);
    print_report(words[0], summary);
    if (!json.empty()) write_text(json, marl_eval_json(words[0], plan));
    return summary.problems.empty() ? 0 : 1;
  };
}

// What `eval` and `play` look at: a run's policy, or a yardstick on a task.
struct Subject {
  Subject(const Strings& words, const Options& rest, std::uint64_t seed) {
    if (words.empty() && rest.given().empty()) throw UsageError("give a run's folder, or --env and --policy");
    if (words.empty()) {
      Options from = gather_settings(rest);
      const Task* const task = find_named(tasks(), from.choice("env", "", names_of(tasks()), "the task"));
      const std::string name = from.choice("policy", "", yardstick_names(), "a yardstick");
      env = task->make(from);
      from.reject_unread(task->name);
      policy = yardstick_policy(name, seed);
      title = name + " on " + task->name;
    } else {
      rest.reject_unread("a stored run, which brings its own");
      stored = std::make_unique<StoredPolicy>(words[0]);
      env = stored->settings().env;
      policy = greedy_policy(stored->learner());
      title = stored->settings().title();
    }
  }

  std::unique_ptr<StoredPolicy> stored;
  std::shared_ptr<const Env> env;
  Policy policy;
  std::string title;
};

Work eval_command(Options& flags) {
  const int episodes = flags.integer("episodes", 2000, {1, 1'000'000}, "how many");
  const std::uint64_t seed = flags.count("seed", 1, {0, kMaxSeed}, "which episodes");
  return [=](const Strings& words, const Options& rest) {
    const Subject subject(words, rest, seed);
    std::cout << subject.title << "\n"
              << describe_episodes(
                     play_episodes(*subject.env, subject.policy, evaluation_rng(seed), episodes));
    return 0;
  };
}

Work play_command(Options& flags) {
  const std::string out = flags.text("out", "episode.svg", "the file to write");
  const std::uint64_t seed = flags.count("seed", 1, {0, kMaxSeed}, "which episode");
  return [=](const Strings& words, const Options& rest) {
    if (lowercase(fs::path(out).extension().string()) != ".svg") {
      throw UsageError("--out needs a name ending in .svg");
    }
    const Subject subject(words, rest, seed);
    const Learner* const learner = subject.stored ? &subject.stored->learner() : nullptr;
    write_text(out,
               animate_episode(*subject.env, subject.policy, learner, evaluation_rng(seed), subject.title));
    std::cout << "Wrote " << out << "\n";
    return 0;
  };
}

Work list_command(Options& flags) {
  const bool settings = flags.boolean("settings", false, "list every setting instead, as Markdown");
  return [=](const Strings&, const Options&) {
    std::cout << (settings ? settings_markdown() : describe_tables());
    return 0;
  };
}

Work bench_command(Options& flags) {
  const float seconds = flags.real("seconds", 0.6F, {0.001F, 3600}, "training time for each method and task");
  const std::string csv = flags.text("csv", "", "also write the table to this file");
  return [=](const Strings&, const Options&) {
    const Benchmark result = run_benchmark(seconds);
    std::cout << "FMA peak of one core: " << fixed(result.peak_flops / 1e9, 0) << " GFLOP/s (" << simd::kName
              << ")\n\n"
              << text_table(result.table) << "\nThe full paper: about "
              << fixed(result.paper_core_seconds / 3600, 1) << " core-hours, or "
              << duration_text(result.paper_core_seconds / usable_cores()) << " on " << usable_cores()
              << " core(s).\n";
    std::string text;
    for (const Strings& row : result.table) text += csv_line(row);
    if (!csv.empty()) write_text(csv, text);
    return 0;
  };
}

int read_threads(Options& flags) {
  return flags.integer("jobs", usable_cores(), {1, 4096}, "runs at a time");
}

int print_tally(const std::vector<Strings>& rows, std::size_t failed) {
  std::cout << text_table(rows) << rows.size() - failed << " passed, " << failed << " failed\n";
  return failed > 0 ? 1 : 0;
}

Work smoke_command(Options& flags) {
  const int threads = read_threads(flags);
  const std::string record = flags.text("record", "", "write the hashes to this file, for the next build");
  return [=](const Strings& cases, const Options&) {
    if (!record.empty() && !cases.empty()) throw UsageError("--record needs every case; name none");
    const std::vector<SmokeResult> results = run_smoke(cases, threads);
    std::vector<Strings> rows;
    std::size_t failed = 0;
    for (const SmokeResult& result : results) {
      const bool same = result.hash == result.recorded;
      failed += same ? 0 : 1;
      rows.push_back({same ? "ok" : "DIFFERS", result.name, result.hash,
                      same ? "" : "recorded: " + (result.recorded.empty() ? "none" : result.recorded)});
    }
    if (record.empty()) return print_tally(rows, failed);
    write_text(record, smoke_record(results));
    std::cout << text_table(rows) << "Wrote " << record << "\n";
    return 0;
  };
}

Work verify_command(Options& flags) {
  const int threads = read_threads(flags);
  const int steps =
      flags.integer("steps", 0, {1, 1'000'000'000}, "how far to retrain; by default, about a minute in all");
  return [=](const Strings& words, const Options&) {
    std::vector<Strings> rows;
    std::size_t failed = 0;
    for (const Verification& v : verify(words[0], steps > 0 ? std::optional(steps) : std::nullopt, threads)) {
      failed += v.matches ? 0 : 1;
      rows.push_back({v.matches ? "ok" : "DIFFERS", v.run, v.detail});
    }
    return print_tally(rows, failed);
  };
}

constexpr const char* kSubject = "RUN_DIR | --env E --policy random|still|scripted";

// clang-format off
constexpr Command kCommands[] = {
    {"reproduce", "[fig5a fig7d ...]", {0, 99}, true, experiment_command<false>,
     "train the runs behind the paper's figures, and report on them"},
    {"train", "--env E --algo A", {0, 0}, true, train_command, "train one run"},
    {"sweep", "--env E --algo A,B --SETTING X,Y", {0, 0}, true, experiment_command<true>,
     "train a grid of settings, and rank them"},
    {"report", "DIR", {1, 1}, false, report_command, "rebuild the figures, verdicts and page from stored runs"},
    {"eval", kSubject, {0, 1}, true, eval_command, "measure a policy"},
    {"play", kSubject, {0, 1}, true, play_command, "write an episode as an animated SVG"},
    {"list", "", {0, 0}, false, list_command, "show the tasks, methods, figures and protocols"},
    {"bench", "", {0, 0}, false, bench_command, "measure the speed of every method here"},
    {"smoke", "[TASK/METHOD ...]", {0, 99}, false, smoke_command,
     "check every method against recorded hashes, in seconds"},
    {"verify", "DIR", {1, 1}, false, verify_command, "retrain the start of published runs, and compare exactly"},
};
// clang-format on

std::string overview() {
  std::vector<Strings> rows;
  for (const Command& command : kCommands) rows.push_back({command.name, command.summary});
  return "ddma reproduces \"DDMA: Discrepancy-Driven Multi-Agent Reinforcement Learning\".\n\n"
         "Usage: ddma COMMAND [flags]\n\n" +
         text_table(rows) + "\nTry `ddma reproduce --quick`, `ddma COMMAND --help` or `ddma --version`.\n";
}

std::string help(const Command& command) {
  Options flags;
  command.read(flags);
  std::vector<Strings> rows;
  for (const Setting& flag : flags.declared()) {
    const bool shown = !contains({"", "0", "false"}, flag.default_value);
    rows.push_back({"--" + flag.name, flag.help + (shown ? " (default " + flag.default_value + ")" : "")});
  }
  const bool trains = flags.declares("checkpoint-every");
  return trim(std::string("Usage: ddma ") + command.name + " " + command.usage) + " [flags]\n\nTo " +
         command.summary + ".\n\n" + text_table(rows) +
         (trains ? "\nSettings (`ddma list --settings` gives their defaults and limits):\n" + settings_help()
                 : "");
}

int dispatch(Strings arguments) {
  if (arguments.empty()) throw UsageError("a command is needed\n\n" + overview());
  if (contains(arguments, "--version") || arguments[0] == "version") {
    std::cout << "ddma " DDMA_VERSION " (arithmetic " << current_arithmetic() << ", " << simd::kName << ")\n";
    return 0;
  }
  const bool wants_help =
      std::erase_if(arguments, [](auto& word) { return word == "--help" || word == "-h"; }) > 0 ||
      arguments[0] == "help";
  if (wants_help && !arguments.empty() && arguments[0] == "help") arguments.erase(arguments.begin());
  const Command* const command =
      arguments.empty() ? nullptr : find_named(kCommands, normal_name(arguments[0]));
  if (command == nullptr && !arguments.empty()) {
    throw UsageError("there is no command '" + arguments[0] + "'. Valid: " + join(names_of(kCommands), ", "));
  }
  if (wants_help) {
    std::cout << (command != nullptr ? help(*command) : overview());
    return 0;
  }
  Strings words;
  // Where a command takes no words, whatever follows a switch is its value, such as a sweep's true,false.
  const Strings switches =
      command->words.high > 0 ? Strings{"quick", "list", "self-touch", "transfer"} : Strings{};
  Options flags = Options::from_flags({arguments.begin() + 1, arguments.end()}, switches, words);
  const Work work = command->read(flags);
  if (!command->takes_settings) flags.reject_unread(std::string("`ddma ") + command->name + "`");
  if (words.size() < command->words.low || words.size() > command->words.high) {
    throw UsageError((words.size() < command->words.low ? "a folder is needed"
                                                        : "unexpected '" + words[command->words.high] + "'") +
                     ". Usage: ddma " + command->name + " " + command->usage + " [flags]");
  }
  return work(words, flags.unread());
}

}  // namespace
}  // namespace ddma

int main(int argc, char** argv) {
  try {
    return ddma::dispatch({argv + 1, argv + argc});
  } catch (const ddma::UsageError& error) {
    std::cerr << "ddma: " << error.what() << "\n";
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "ddma: " << error.what() << "\n";
    return 1;
  }
}
