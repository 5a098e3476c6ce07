#include "experiments/store/results_folder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/files.h"
#include "experiments/store/format_1.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

constexpr const char* kListedFile = "listed.csv";
const Strings kListedHeader = {"run", "steps", "shelf", "checksum"};

// In order of name, without hidden files and half-written ones.
std::set<fs::path> contents_of(const fs::path& folder) {
  std::set<fs::path> found;
  if (!fs::is_directory(folder)) return found;
  for (const fs::path& path : fs::directory_iterator(folder)) {
    if (!path.filename().string().starts_with('.') && path.extension() != ".partial") found.insert(path);
  }
  return found;
}

}  // namespace

ResultsFolder::ResultsFolder(fs::path path, const Catalogue& catalogue)
    : path_(std::move(path)),
      catalogue_(catalogue),
      existed_(fs::exists(path_ / "records" / kPaperShelf) || fs::exists(path_ / "records" / kSweepShelf) ||
               fs::exists(path_ / kPlanFile)) {
  if (fs::exists(path_) && !fs::is_directory(path_)) {
    throw UsageError(path_.string() + " is a file; a folder is needed");
  }
  if (!existed_ && fs::exists(path_ / kSettingsFile) && fs::exists(path_ / kCurveFile)) {
    throw UsageError(path_.string() +
                     " holds a single run; give a folder for `ddma reproduce` or `ddma sweep`");
  }
  load_records(kPaperShelf);
  load_records(kSweepShelf);
  load_listed();
  if (fs::exists(path_ / kPlanFile)) load_format_1();
  collect_listed();
}

void ResultsFolder::require_existing() const {
  if (existed_) return;
  throw UsageError(path_.string() +
                   " holds no records; give a folder that `ddma reproduce` or `ddma sweep` wrote");
}

void ResultsFolder::load_records(const std::string& shelf) {
  for (const fs::path& file : contents_of(path_ / "records" / shelf)) {
    try {
      Record record = Record::load(file, catalogue_);
      const Key key = {record.settings.identity(), record.settings.loop.steps};
      if (file.filename() != Record::file_name(record.settings)) {
        throw DamagedFile(file.string() + " is a copy of " + Record::file_name(record.settings));
      }
      try {
        add(std::move(record), shelf);
      } catch (const UsageError& conflict) {
        throw DamagedFile(file.string() + " does not belong: " + conflict.what());
      }
      entries_.at(key).shelves[shelf] = true;
    } catch (const DamagedFile& damage) {
      problems_.push_back(damage.what() + std::string("; it is not counted"));
    }
  }
}

void ResultsFolder::load_listed() {
  const fs::path file = path_ / kListedFile;
  if (!fs::exists(file)) return;
  require_replaceable(file, {join(kListedHeader, ",")});
  existed_ = true;
  try {
    for (const Strings& row : read_csv(file, kListedHeader)) {
      const std::string shelf = row[2] == kPaperShelf ? kPaperShelf : kSweepShelf;
      listed_[{row[0], std::llround(csv_number(row[1], file.string()))}] = {shelf, row[3]};
    }
  } catch (const DamagedFile& damage) {
    problems_.push_back(damage.what() + std::string("; give the same --list again"));
  }
}

void ResultsFolder::load_format_1() {
  for (PlannedRun& run : read_format_1(path_, catalogue_, problems_)) {
    const std::string shelf = run.in_paper ? kPaperShelf : kSweepShelf;
    for (Record& record : run.records) add(std::move(record), shelf);
    const LoopSettings& loop = run.job.settings.loop;  // a figure's table ends at the last regular evaluation
    const RunSettings shown = run.job.settings.with_steps(loop.steps - loop.steps % loop.eval_every);
    if (find(shown, {}) == nullptr) add_listed(run.job, shelf);
  }
}

void ResultsFolder::collect_listed() {
  std::set<std::pair<std::string, std::int64_t>> filed;  // by checksum, and budget
  for (const auto& [key, entry] : entries_) filed.emplace(checksum_text(key.first), key.second);
  for (const auto& [run, listed] : std::map(listed_)) {
    const auto next = filed.lower_bound({listed.checksum, run.second});
    if ((next == filed.end() || next->first != listed.checksum) && !collect(run.first, run.second, listed)) {
      continue;
    }
    listed_.erase(run);
    listed_changed_ = true;
  }
}

bool ResultsFolder::collect(const std::string& name, std::int64_t steps, const Listed& listed) {
  try {
    for (const Record& record : load_results(path_ / "runs" / name, catalogue_)) {
      const RunSettings& s = record.settings;
      if (checksum_text(s.identity()) != listed.checksum || s.loop.steps < steps) continue;
      add(record, paper_conflict(s).empty() ? listed.shelf : kSweepShelf);
      return true;
    }
  } catch (const std::runtime_error&) {  // `inspect_runs` names it
  }
  return false;
}

Strings ResultsFolder::awaited() const {
  Strings lines;
  for (const auto& [run, listed] : listed_) {
    lines.push_back(run.first + " was listed for " + with_commas(run.second) + " steps, and is missing");
  }
  if (!lines.empty()) {
    lines.push_back("run what is missing. To stop waiting for it, delete " + (path_ / kListedFile).string() +
                    " once `ddma report " + path_.string() + "` has recorded the finished runs");
  }
  return lines;
}

const Record* ResultsFolder::find(const RunSettings& settings, const Strings& needs) const {
  const std::string identity = settings.identity();
  const auto next = entries_.lower_bound({identity, settings.loop.steps});
  if (next == entries_.end() || next->first.first != identity) return nullptr;
  const Record& record = next->second.record;
  const auto has = [&](const std::string& table) { return record.has(table); };
  if (record.has("divergence")) return record.diverged_by(settings.loop.steps) ? &record : nullptr;
  return std::all_of(needs.begin(), needs.end(), has) ? &record : nullptr;
}

// A figure has one curve for each method, and one world.
std::string ResultsFolder::paper_conflict(const RunSettings& settings) const {
  for (const auto& [name, filed] : paper_settings_) {
    if (filed.task != settings.task) continue;
    if (filed.method == settings.method && filed.series() != settings.series()) {
      return settings.difference_from(filed, "seed");
    }
    if (filed.world_text() != settings.world_text()) {
      return filed.method->name + " has another " + filed.task->name;
    }
  }
  return "";
}

void ResultsFolder::require_fit(const RunSettings& settings, const std::string& shelf) const {
  const int stored =
      entries_.empty() ? settings.arithmetic : entries_.begin()->second.record.settings.arithmetic;
  const std::string difference =
      stored != settings.arithmetic
          ? "arithmetic is " + to_text(stored) + " there and " + to_text(settings.arithmetic) + " here"
          : (shelf == kPaperShelf ? paper_conflict(settings) : "");
  if (difference.empty()) return;
  throw UsageError(path_.string() + " holds other runs: " + difference + ". Choose another --out");
}

fs::path ResultsFolder::run_folder(const RunSettings& settings, const std::string& name) const {
  const std::string checksum = checksum_text(settings.identity());
  fs::path plain = path_ / "runs" / name, longer = path_ / "runs" / (name + "-" + checksum.substr(0, 10));
  const auto listed = listed_.lower_bound({name, 0});
  const bool promised =
      listed != listed_.end() && listed->first.first == name && listed->second.checksum != checksum;
  if (promised || fs::exists(longer)) return longer;
  try {
    require_room(plain, settings);
  } catch (const UsageError&) {
    return longer;
  }
  return plain;
}

void ResultsFolder::add(Record record, const std::string& shelf) {
  const RunSettings& settings = record.settings;
  require_fit(settings, shelf);
  const Key key = {settings.identity(), settings.loop.steps};
  for (auto at = entries_.lower_bound({key.first, 0}); at != entries_.end() && at->first.first == key.first;
       ++at) {
    const std::string difference = record.difference_from(at->second.record);
    if (difference.empty()) continue;
    throw UsageError("this copy of " + settings.title() + " differs from " +
                     Record::file_name(at->second.record.settings) + ": " + difference);
  }
  if (shelf == kPaperShelf) {
    paper_settings_.emplace(settings.task->name + (" " + settings.method->name), settings);
  }

  // A record that was converted from a figure's table gives way to a whole one.
  const auto parts = [](const Record& r) { return std::pair(r.has("returns"), r.tables.size()); };
  const auto known = entries_.find(key);
  if (known == entries_.end()) {
    entries_.emplace(key, Entry{std::move(record), {}});
  } else if (parts(record) > parts(known->second.record)) {
    known->second.record = std::move(record);
    for (auto& [name, saved] : known->second.shelves) saved = false;
  }
  entries_.at(key).shelves.emplace(shelf, false);
}

// Runs that cannot share the paper's figures with those already here are set beside them, as a sweep.
std::string ResultsFolder::add_all(const ResultsFolder& other) {
  std::string conflict;
  for (const auto& [name, settings] : other.paper_settings_) {
    if (conflict.empty()) conflict = paper_conflict(settings);
  }
  for (const auto& [key, entry] : other.entries_) {
    for (const auto& [shelf, saved] : entry.shelves) {
      try {
        add(entry.record, conflict.empty() ? shelf : kSweepShelf);
      } catch (const UsageError& refusal) {
        throw UsageError("cannot join " + other.path_.string() + ": " + refusal.what());
      }
    }
  }
  problems_.insert(problems_.end(), other.problems_.begin(), other.problems_.end());
  if (conflict.empty()) return "";
  return "The runs of " + other.path_.string() +
         " are shown as sweeps, and not in the paper's figures: " + conflict + ".\n";
}

void ResultsFolder::add_listed(const Job& job, const std::string& shelf) {
  listed_[{job.folder.filename().string(), job.settings.loop.steps}] = {
      shelf, checksum_text(job.settings.identity())};
  listed_changed_ = true;
}

void ResultsFolder::save() {
  fs::create_directories(path_);
  existed_ = true;
  std::set<fs::path> changed;
  for (auto& [key, entry] : entries_) {
    for (auto& [shelf, saved] : entry.shelves) {
      if (saved) continue;
      const fs::path folder = *changed.insert(path_ / "records" / shelf).first;
      const fs::path file = folder / Record::file_name(entry.record.settings);
      fs::create_directories(folder);
      write_text(file, entry.record.text());
      saved = true;
      std::erase_if(problems_, [&](const std::string& line) { return line.starts_with(file.string()); });
    }
  }
  for (const fs::path& folder : changed) flush_folder(folder);
  if (std::exchange(listed_changed_, false)) {
    Table table = {kListedHeader};
    for (const auto& [run, listed] : listed_) {
      table.push_back({run.first, to_text(run.second), listed.shelf, listed.checksum});
    }
    if (listed_.empty()) fs::remove(path_ / kListedFile);
    if (!listed_.empty()) write_text(path_ / kListedFile, csv_text(table));
  }
  fs::remove(path_ / kPlanFile);  // all that it held is now in the records and the list
}

void ResultsFolder::inspect_runs() {
  for (const fs::path& folder : contents_of(path_ / "runs")) {
    const std::string name = "runs/" + folder.filename().string();
    try {
      const std::optional<Record> found = load_finished(folder, catalogue_);
      if (!found) continue;
      const RunSettings& s = found->settings;
      const Record* const filed = find(s, {});
      if (filed == nullptr) {
        throw DamagedFile("no command here finished or listed " + s.title() +
                          (s.changes().empty() ? "" : " with " + join(s.changes(), ", ")) +
                          "; to count it, ask for it again");
      }
      const std::string difference = found->difference_from(*filed);
      if (!difference.empty()) throw DamagedFile("it is not as its record says: " + difference);
      if ((name + "-").find("-seed" + to_text(s.seed) + "-") == std::string::npos) {
        throw DamagedFile("it is a copy of " + s.title());
      }
    } catch (const std::runtime_error& fault) {
      problems_.push_back(name + " is not counted, and changes no record: " + fault.what());
    }
  }
}

}  // namespace ddma
