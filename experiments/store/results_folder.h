// A folder of results. It remembers finished runs, and only grows.
//
//   records/paper/   the records of runs that `reproduce` finished, with one set of settings for a method
//   records/sweep/   those of any other runs
//   runs/            each run's own folder, which nothing here needs once its record is filed
//   listed.csv       the runs that were handed out to other machines, and have not come back
//
// Every other file is a view of the records, and can be rebuilt from them.
#pragma once

#include <set>

#include "experiments/store/job.h"

namespace ddma {

inline constexpr const char* kPaperShelf = "paper";
inline constexpr const char* kSweepShelf = "sweep";

class ResultsFolder {
 public:
  struct Entry {
    Record record;
    std::map<std::string, bool> shelves;  // those it is on, and whether it is on disk there yet
  };
  using Key = std::pair<std::string, std::int64_t>;  // a run's identity and budget

  // Reads the folder, if it is there. Writes nothing.
  ResultsFolder(std::filesystem::path path, const Catalogue& catalogue);

  const std::filesystem::path& path() const { return path_; }
  const std::map<Key, Entry>& entries() const { return entries_; }

  // Whether ddma has kept results here before.
  bool existed() const { return existed_; }
  void require_existing() const;

  const Strings& problems() const { return problems_; }  // files that are not counted, and why
  void add_problem(const std::string& line) { problems_.push_back(line); }
  Strings awaited() const;  // the listed runs that have not come back

  // The run's record at this budget or the next longer one, if it has the tables that are needed.
  const Record* find(const RunSettings& settings, const Strings& needs) const;

  // Throws UsageError if the run cannot go on this shelf.
  void require_fit(const RunSettings& settings, const std::string& shelf) const;

  // runs/<name>, or a longer name if that is another run's.
  std::filesystem::path run_folder(const RunSettings& settings, const std::string& name) const;

  // These three change only what is in memory. A run that is here already counts once, and is refused with
  // UsageError if the two differ.
  void add(Record record, const std::string& shelf);
  std::string add_all(const ResultsFolder& other);  // with any note for the user
  void add_listed(const Job& job, const std::string& shelf);

  // Takes in the listed runs that have come back.
  void collect_listed();

  void save();

  // Names what is wrong in runs/: a run that nothing asked for, or files that are not their record's.
  void inspect_runs();

 private:
  struct Listed {
    std::string shelf, checksum;  // of the run's identity
  };

  void load_records(const std::string& shelf);
  void load_listed();
  void load_format_1();
  bool collect(const std::string& name, std::int64_t steps, const Listed& listed);
  std::string paper_conflict(const RunSettings& settings) const;

  std::filesystem::path path_;
  const Catalogue& catalogue_;
  bool existed_, listed_changed_ = false;
  std::map<Key, Entry> entries_;
  std::map<std::string, RunSettings> paper_settings_;              // by task and method
  std::map<std::pair<std::string, std::int64_t>, Listed> listed_;  // by the folder's name, and budget
  Strings problems_;
};

}  // namespace ddma
