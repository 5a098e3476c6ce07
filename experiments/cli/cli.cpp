#include "experiments/cli/cli.h"

#include <algorithm>
#include <iostream>

#include "core/stopping.h"
#include "experiments/cli/commands.h"

namespace ddma {
namespace {

struct Command {
  const char* name;
  const char* usage;
  Range<std::size_t> words;
  bool takes_settings;
  Work (*read)(Options& flags);
  const char* summary;
};

constexpr const char* kSubject = "RUN_DIR | --env E --policy random|still|scripted";

// clang-format off
constexpr Command kCommands[] = {
    {"reproduce", "[fig5a fig7d ...]", {0, 99}, true, reproduce_command,
     "train the runs behind the paper's figures, and report on them"},
    {"train", "--env E --algo A", {0, 0}, true, train_command, "train one run"},
    {"sweep", "--env E --algo A,B --SETTING X,Y", {0, 0}, true, sweep_command,
     "train a grid of settings, and rank them"},
    {"report", "DIR [DIR ...]", {1, 9999}, false, report_command,
     "rebuild the figures, verdicts and page from the records"},
    {"plot", "DIR FIGURE", {1, 2}, false, plot_command, "export one figure as an SVG, styled for a paper"},
    {"eval", kSubject, {0, 1}, true, eval_command, "measure a policy"},
    {"play", kSubject, {0, 1}, true, play_command, "write an episode as an animated SVG"},
    {"inspect", "RUN_DIR", {1, 1}, false, inspect_command, "draw where a run's detector fires, and why"},
    {"list", "", {0, 0}, false, list_command, "show the tasks, methods, figures and protocols"},
    {"bench", "", {0, 0}, false, bench_command, "measure the speed of every method here"},
    {"smoke", "[TASK/METHOD ...]", {0, 99}, false, smoke_command,
     "check every method against recorded hashes, in seconds"},
    {"verify", "DIR", {1, 1}, false, verify_command, "check a folder's files, and retrain the start of its runs"},
};
// clang-format on

std::string overview() {
  Table rows;
  for (const Command& command : kCommands) rows.push_back({command.name, command.summary});
  return "ddma reproduces \"DDMA: Discrepancy-Driven Multi-Agent Reinforcement Learning\".\n\n"
         "Usage: ddma COMMAND [flags]\n\n" +
         text_table(rows) + "\nTry `ddma reproduce --quick`, `ddma COMMAND --help` or `ddma --version`.\n";
}

std::string help(const Command& command, const Options& flags, const Catalogue& catalogue) {
  Table rows;
  for (const Setting& flag : flags.declared()) {
    const bool shown = !contains({"", "0", "false"}, flag.default_value);
    rows.push_back({"--" + flag.name, flag.help + (shown ? " (default " + flag.default_value + ")" : "")});
  }
  std::string text = trim(std::string("Usage: ddma ") + command.name + " " + command.usage) +
                     " [flags]\n\nTo " + command.summary + ".\n\n" + text_table(rows);
  if (!flags.declares("checkpoint-every")) return text;
  return text + "\nSettings (`ddma list --settings` gives their defaults and limits):\n" +
         text_table(settings_help(catalogue));
}

template <class Row>
void require_good_names(const std::vector<Row>& rows) {
  Strings seen;
  for (const std::string& name : names_of(rows)) {
    const bool plain =
        !name.empty() && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == name.npos;
    if (!plain || contains(seen, name)) {
      throw UsageError("the program cannot list '" + name +
                       "': each row needs a name of its own, in a-z, 0-9 and -");
    }
    seen.push_back(name);
  }
}

// A row's default that no run has would otherwise be dropped in silence. A task may have defaults for
// pre-training whatever methods are listed.
void require_defaults_apply(const std::vector<RunSettings>& pairs) {
  const auto check = [&](const auto* row, const std::string& lines, bool is_task) {
    const Options defaults = Options::from_lines(lines, std::string("the defaults of ") + row->name);
    for (const auto& given : defaults.given()) {
      const auto has_it = [&](const RunSettings& pair) {
        return (is_task ? pair.task->name : pair.method->name) == row->name &&
               pair.find(given.first) != nullptr;
      };
      if ((is_task && is_for_pretraining(given.first)) || std::any_of(pairs.begin(), pairs.end(), has_it)) {
        continue;
      }
      defaults.refuse(given.first, "is not a setting of any of its runs; correct it, or remove it");
    }
  };
  for (const RunSettings& pair : pairs) {
    check(pair.task, pair.task->defaults, true);
    for (const std::string& line : pair.method->defaults) check(pair.method, line, false);
  }
}

// The flags that take no value. Where a command takes no words, whatever follows one is its value, such as a
// sweep's true,false.
Strings switches_of(const Command& command, const Options& own, const std::vector<RunSettings>& pairs) {
  std::vector<Setting> all = own.declared();
  for (const RunSettings& pair : pairs) all.insert(all.end(), pair.declared.begin(), pair.declared.end());
  std::erase_if(all,
                [&](const Setting& setting) { return command.words.high == 0 || !setting.is_boolean(); });
  return names_of(all);
}

int dispatch(const Program& program, Strings arguments) {
  if (arguments.empty()) throw UsageError("a command is needed\n\n" + overview());
  if (contains(arguments, "--version") || arguments[0] == "version") {
    std::cout << "ddma " DDMA_VERSION " (arithmetic " << current_arithmetic() << ", " << simd::kName << ")\n";
    return 0;
  }
  const bool wants_help =
      std::erase_if(arguments, [](auto& word) { return word == "--help" || word == "-h"; }) > 0 ||
      arguments[0] == "help";
  if (wants_help && !arguments.empty() && arguments[0] == "help") arguments.erase(arguments.begin());
  if (arguments.empty()) {
    std::cout << overview();
    return 0;
  }
  const Command* const command = find_named(kCommands, normal_name(arguments[0]));
  if (command == nullptr) {
    throw UsageError("there is no command '" + arguments[0] + "'. Valid: " + join(names_of(kCommands), ", "));
  }

  const Catalogue catalogue = {program.tasks, program.methods, program.protocols};
  require_good_names(program.tasks);
  require_good_names(program.methods);
  require_good_names(program.figures);
  const std::vector<RunSettings> pairs = every_pair(catalogue);
  require_defaults_apply(pairs);
  Options own;
  command->read(own);
  if (wants_help) {
    std::cout << help(*command, own, catalogue);
    return 0;
  }

  Strings words;
  Options flags =
      Options::from_flags({arguments.begin() + 1, arguments.end()}, switches_of(*command, own, pairs), words);
  const Work work = command->read(flags);
  if (!command->takes_settings) flags.reject_unread(std::string("`ddma ") + command->name + "`");
  if (words.size() < command->words.low || words.size() > command->words.high) {
    throw UsageError((words.size() < command->words.low ? "a folder is needed"
                                                        : "unexpected '" + words[command->words.high] + "'") +
                     ". Usage: ddma " + command->name + " " + command->usage + " [flags]");
  }
  return work({catalogue, program.figures, words, flags.unread()});
}

}  // namespace

void flush_output() {
  if (!std::cout.flush()) {
    throw std::runtime_error("cannot write all of the output; make room, and run it again");
  }
}

int run_command_line(const Program& program, int argc, char** argv) {
  try {
    switch_to_widest_build(argv);
    const int status = dispatch(program, {argv + 1, argv + argc});
    flush_output();
    return status;
  } catch (const Stopped&) {
    std::cerr << "Stopped. Run the same command again to go on from here.\n";
    return 128 + stop_signal();
  } catch (const std::exception& error) {
    std::cerr << "ddma: " << error.what() << "\n";
    return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
  }
}

}  // namespace ddma
