// A command reads its flags and returns its work, so that --help can list the flags without doing any.
#pragma once

#include "experiments/cli/cli.h"

namespace ddma {

struct Call {
  const Catalogue& catalogue;
  const std::vector<Figure>& figures;
  Strings words;
  Options other_flags;  // those that the command did not read itself

  // Those flags over any --config file, with the files that they name resolved.
  Options settings(bool lists = false) const;
};

using Work = std::function<int(const Call&)>;

// one_run.cpp
Work train_command(Options& flags);
Work eval_command(Options& flags);
Work play_command(Options& flags);
Work inspect_command(Options& flags);

// many_runs.cpp
Work reproduce_command(Options& flags);
Work sweep_command(Options& flags);

// report.cpp
Work report_command(Options& flags);
Work plot_command(Options& flags);

// Each in its own file.
Work list_command(Options& flags);
Work bench_command(Options& flags);
Work smoke_command(Options& flags);
Work verify_command(Options& flags);

// For --help: each run setting's flag and meaning.
Table settings_help(const Catalogue& catalogue);

// A run's curve.svg: whether it may be written, and writing it.
void require_room_for_picture(const Job& job);
void draw_picture(const Job& job, const Record& record);

// Writes the report's files, and prints its summary.
struct Report;
void publish(ResultsFolder& folder, const Report& report);
void print_problems(const Strings& problems);

// Throws if anything that was printed did not arrive, as on a full disk.
void flush_output();

}  // namespace ddma
