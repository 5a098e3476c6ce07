#include "experiments/plan.h"

#include <algorithm>
#include <set>

#include "core/csv.h"
#include "core/errors.h"
#include "core/files.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPlanFile = "plan.csv";

Strings plan_header() { return {"figure", "label", "run", "steps", "varied"}; }

// Names from the file become names of files and folders.
bool is_plain_name(const std::string& name) {
  return !name.empty() && name[0] != '.' && name.find('/') == std::string::npos;
}

std::string settings_text(const Options& common) {
  std::string text;
  for (const auto& [name, given] : common.given()) {
    text += Options::line(name, given.text.empty() ? "true" : given.text);
  }
  return text;
}

}  // namespace

Plan Plan::load(const fs::path& folder) {
  const fs::path file = folder / kPlanFile, settings = folder / kSettingsFile;
  if (!fs::exists(file)) {
    throw UsageError(folder.string() + " holds no " + kPlanFile +
                     "; give a folder that `ddma reproduce` or `ddma sweep` wrote");
  }
  Plan plan = {Options::from_lines(read_text(settings), settings.string()), {}};
  for (const Strings& cells : read_csv(file, plan_header())) {
    const auto steps = parse_count(cells[3]);
    if (!steps || !is_plain_name(cells[0]) || !is_plain_name(cells[2])) {
      throw DamagedFile(file.string() + " is damaged at row " + to_text(plan.rows.size() + 1));
    }
    plan.rows.push_back({cells[0], cells[1], cells[2], static_cast<std::int64_t>(*steps), {}});
    for (const std::string& pair : split(cells[4], ' ')) {
      plan.rows.back().varied.push_back({split(pair, '=').front(), split(pair, '=').back()});
    }
  }
  return plan;
}

void Plan::save(const fs::path& folder) const {
  std::string table = csv_line(plan_header());
  for (const PlanRow& row : rows) {
    Strings varied;
    for (const Assignment& given : row.varied) varied.push_back(given.text());
    table += csv_line({row.figure, row.label, row.run, to_text(row.steps), join(varied, " ")});
  }
  write_text(folder / kSettingsFile, settings_text(common));
  write_text(folder / kPlanFile, table);
}

Job Plan::job(const PlanRow& row, const fs::path& folder, Options options) const {
  options.override_with(common);
  options.set("steps", to_text(row.steps));
  for (const Assignment& given : row.varied) options.set(given.name, given.value);
  return {RunSettings::read(options), folder / "runs" / row.run};
}

std::vector<Job> Plan::jobs(const fs::path& folder) const {
  std::vector<Job> all;
  std::set<std::string> seen;
  for (const PlanRow& row : rows) {
    if (seen.insert(row.run).second) all.push_back(job(row, folder));
  }
  return all;
}

Plan Plan::merged_with_stored(const fs::path& folder) const {
  const std::string remedy = ". Choose another --out, or remove the folder";
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw UsageError(folder.string() + " is a file" + remedy);
  }
  if (!fs::exists(folder / kPlanFile)) {
    // A process that died while saving this plan has left the same text.
    if (fs::exists(folder / kSettingsFile) && read_text(folder / kSettingsFile) != settings_text(common)) {
      throw UsageError(folder.string() + " holds a single run, or some other " + kSettingsFile + remedy);
    }
    return *this;
  }
  const Plan stored = load(folder);
  Plan merged = {common, stored.rows};
  std::set<std::pair<std::string, std::string>> places;
  for (const PlanRow& row : stored.rows) places.emplace(row.figure, row.run);
  for (const PlanRow& row : rows) {
    if (!places.contains({row.figure, row.run})) merged.rows.push_back(row);
  }
  if (merged.rows.size() == rows.size()) merged.rows = rows;  // in the order that a new folder would get
  std::map<std::string, std::int64_t> longest;
  for (const Plan* plan : {this, &stored}) {
    for (const PlanRow& row : plan->rows) longest[row.run] = std::max(longest[row.run], row.steps);
  }
  for (PlanRow& row : merged.rows) row.steps = longest[row.run];
  // Every stored run must mean the same under the new common settings.
  for (const PlanRow& row : stored.rows) {
    const std::string difference =
        job(row, folder).settings.difference_from(stored.job(row, folder).settings);
    if (!difference.empty()) throw UsageError(folder.string() + " holds other runs: " + difference + remedy);
  }
  return merged;
}

}  // namespace ddma
