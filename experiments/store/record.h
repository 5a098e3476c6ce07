// What a finished run leaves for good. Every table, figure and verdict is a function of records alone.
#pragma once

#include <filesystem>

#include "core/csv.h"
#include "experiments/run.h"

namespace ddma {

inline constexpr const char* kRecordMark = "# ddma record";

struct Record {
  RunSettings settings;
  std::vector<float> returns;  // at each evaluation

  // The task's own tables, and these, where they apply:
  //   pretraining   each twin's return beside a random policy's
  //   policies      the final and the best policy's return, on ten times an evaluation's episodes
  //   episode       one episode of the final policy: what moved at each step, and the learner's signals
  //   outcome       that episode's return and measures
  //   measures      what the learner measures of itself in the end, such as its detectors' AUROC
  //   inspection    what `inspect` draws of agent 0
  //   divergence    where and why the run stopped short
  Tables tables;

  static Record of_finished(Run& run);
  static Record of_diverged(Run& run, const std::string& cause);

  // Adds the tables that come from playing the final policy.
  void add_policy(const Learner& learner);
  void add_film(const Film& film);
  std::optional<Film> film() const;

  std::int64_t step_of(std::size_t evaluation) const {
    return std::min<std::int64_t>(static_cast<std::int64_t>(evaluation) * settings.loop.eval_every,
                                  settings.loop.steps);
  }

  // Whether it has this table, or "returns".
  bool has(const std::string& name) const {
    return name == "returns" ? !returns.empty() : tables.contains(name);
  }
  Table rows(const std::string& name, const Strings& header) const;  // none if there is no such table

  bool diverged_by(std::int64_t step) const;
  std::string divergence() const;  // in words, or ""

  // A line for each twin that ended no better than a random policy.
  Strings failed_pretrainings() const;

  // Where this record and another of the same run, at any budget, disagree, in words, or "".
  std::string difference_from(const Record& other) const;

  // Decided by the settings alone, so that folders of records can be merged by copying.
  static std::string file_name(const RunSettings& settings);

  std::string text() const;

  // Throws DamagedFile, or UsageError if the program lacks the record's task or method.
  static Record load(const std::filesystem::path& file, const Catalogue& catalogue);
};

}  // namespace ddma
