#include "experiments/store/format_1.h"

#include <algorithm>
#include <set>

#include "core/files.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

using Places = std::map<std::string, Table>;  // a run's rows in each figure's table

// The figures' rows, by figure and then by "label seed".
std::map<std::string, Places> load_figures(const fs::path& folder, const Table& plan) {
  std::map<std::string, Places> figures;
  for (const Strings& row : plan) {
    const fs::path file = folder / (row[0] + ".csv");
    if (figures.contains(row[0]) || !fs::exists(file)) continue;
    const bool of_ddma = row[0] == "fig6a" || row[0] == "fig6b";
    const Strings header = row[0] == "fig5b"   ? Strings{"algo", "seed", "row", "col", "visits"}
                           : row[0] == "fig6a" ? Strings{"seed", "car", "t", "row", "col"}
                           : row[0] == "fig6b" ? Strings{"seed", "t", "row", "col", "p"}
                                               : Strings{"algo", "seed", "step", "return"};
    for (const Strings& cells : read_csv(file, header)) {
      const std::string run = of_ddma ? "ddma " + cells[0] : cells[0] + " " + cells[1];
      figures[row[0]][run].emplace_back(cells.begin() + (of_ddma ? 1 : 2), cells.end());
    }
  }
  return figures;
}

// Only car 0's p was kept, and only until it was home. The last return tells the collisions.
Film film_of_routes(const Record& record, const Table& routes, const Table& strengths) {
  const auto number = [](const std::string& cell) {
    return static_cast<float>(csv_number(cell, "fig6a.csv"));
  };
  const std::vector<Shape> start = record.settings.env->scene();
  const std::size_t first_goal = start.size() - 4, first_car = start.size() - 2;
  std::vector<Table> by_car(2);
  for (const Strings& row : routes) by_car[row[0] == "0" ? 0 : 1].push_back(row);
  Film film;
  for (std::size_t t = 0; t < std::max(by_car[0].size(), by_car[1].size()); ++t) {
    Film::Frame frame = {static_cast<int>(t), start, {}};
    for (std::size_t car = 0; car < 2; ++car) {
      const Strings& row = by_car[car].at(std::min(t, by_car[car].size() - 1));
      frame.shapes[first_car + car].y = number(row[2]);
      frame.shapes[first_car + car].x = number(row[3]);
    }
    if (!strengths.empty()) frame.signals = {number(strengths[std::min(t, strengths.size() - 1)][3])};
    film.frames.push_back(frame);
  }
  double home = 0;
  for (std::size_t car = 0; car < 2; ++car) {
    const Shape &at = film.frames.back().shapes[first_car + car], &goal = start[first_goal + car];
    home += at.x == goal.x && at.y == goal.y ? 1 : 0;
  }
  const double total = record.returns.back();
  film.episode = {total, {{"collisions", ((home == 2 ? 30 : 0) - total) / 10}, {"cars home", home}}};
  return film;
}

// Only the page kept these, and only of the twins that failed.
std::string failed_twins(const std::string& page, const Job& job) {
  const std::string start = "<li>" + job.folder.filename().string() + ": pre-training of twin ";
  std::string rows;
  for (std::size_t at = page.find(start); at != std::string::npos; at = page.find(start, at + 1)) {
    // "1 ended at 0, no better than a random policy's 0.9;"
    const std::size_t first = at + start.size();
    const Strings words = split(page.substr(first, page.find(';', first) - first), ' ');
    rows += csv_line(
        {words[0], job.settings.find("pretrain-steps")->value, split(words.at(3), ',')[0], words.back()});
  }
  return rows;
}

// What the figures show of a run. Its curve stops at the last regular evaluation, and its other tables at the
// budget.
std::vector<Record> records_from_figures(const Job& job, Places places, const std::string& page) {
  const RunSettings& settings = job.settings;
  Record record = {settings, {}, {}};
  for (const auto& [figure, rows] : places) {
    if (figure == "fig5b" || figure.starts_with("fig6")) continue;
    Record curve = {settings, {}, {}};
    for (const Strings& row : rows) {
      if (row[0] != to_text(std::ssize(curve.returns) * settings.loop.eval_every)) {
        throw DamagedFile(figure + ".csv is damaged at step " + row[0] + " of " + settings.title());
      }
      curve.returns.push_back(static_cast<float>(csv_number(row[1], figure + ".csv")));
    }
    if (!curve.difference_from(record).empty()) {
      throw DamagedFile(figure + ".csv and another figure disagree on " + settings.title());
    }
    if (curve.returns.size() > record.returns.size()) record = curve;
  }
  if (record.has("returns")) {
    record.settings = settings.with_steps((std::ssize(record.returns) - 1) * settings.loop.eval_every);
  }
  const std::string failed = failed_twins(page, job);
  if (!failed.empty()) record.tables["pretraining"] = Experts(settings).scores + failed;
  const bool to_the_end = record.settings.loop.steps == settings.loop.steps;
  if (places.contains("fig6a") && record.has("returns") && to_the_end) {
    record.add_film(film_of_routes(record, places["fig6a"], places["fig6b"]));
  }
  std::vector<Record> records = {record};
  if (!places.contains("fig5b")) return records;
  if (!to_the_end) records.push_back({settings, {}, {}});
  records.back().tables["visits"] = "row,col,visits\n" + csv_text(places["fig5b"]);
  return records;
}

// A plan does not say which release wrote it, and 1.0.0 had other values for three settings of `tuned`.
RunSettings planned_settings(Options options, const Strings& row, const fs::path& run_folder,
                             const Catalogue& catalogue) {
  options.set("steps", row[3]);
  for (const std::string& pair : split(row[4], ' ')) {
    options.set(split(pair, '=').front(), split(pair, '=').back());
  }
  if (contains(split(row[4], ' '), "env=corridor")) {  // as on any map, in every release that wrote a plan
    options.suggest_lines("twin-start = own \n entropy-bonus = 0 \n epsilon-end = 0.01");
  }
  Options older = options;
  RunSettings planned = RunSettings::read(options, catalogue);
  if (planned.protocol != "tuned" || !fs::exists(run_folder / kSettingsFile)) return planned;
  older.suggest("alpha-start", "2");
  if (planned.spaces.discrete) older.suggest("gamma", "0.9");
  if (planned.spaces.discrete && planned.recipe.pretraining) older.suggest("actor-rate", "2e-5");
  const RunSettings stored = load_settings(run_folder, catalogue);
  return RunSettings::read(older, catalogue).identity() == stored.identity()
             ? stored.with_steps(planned.loop.steps)
             : planned;
}

}  // namespace

std::vector<PlannedRun> read_format_1(const fs::path& folder, const Catalogue& catalogue, Strings& problems) {
  const fs::path plan_file = folder / kPlanFile;
  require_replaceable(plan_file, {"figure,label,run,steps,varied"});
  const Table plan = read_csv(plan_file, {"figure", "label", "run", "steps", "varied"});
  const Options common =
      Options::from_lines(read_text(folder / kSettingsFile), (folder / kSettingsFile).string());
  std::map<std::string, Places> figures = load_figures(folder, plan);

  std::map<std::string, std::pair<PlannedRun, Places>> runs;  // by identity
  std::set<std::pair<std::string, std::string>> seen;
  for (const Strings& row : plan) {
    const fs::path run_folder = folder / "runs" / fs::path(row[2]).filename();
    const RunSettings settings = planned_settings(common, row, run_folder, catalogue);
    if (!seen.emplace(row[0], settings.identity()).second) {
      problems.push_back(plan_file.string() + " has " + row[2] + " twice in " + row[0] +
                         "; it is counted once");
      continue;
    }
    auto& [run, places] =
        runs.try_emplace(settings.identity(), PlannedRun{{settings, run_folder}, false, {}}, Places())
            .first->second;
    run.in_paper |= !row[0].starts_with("sweep-");
    auto rows = figures[row[0]].extract(row[1] + " " + to_text(settings.seed));
    if (rows) places[row[0]] = std::move(rows.mapped());
  }
  for (const auto& [figure, left] : figures) {
    for (const auto& [run, rows] : left) {
      problems.push_back(figure + ".csv has " + run + ", which the plan lacks");
    }
  }

  const std::string page = fs::exists(folder / "index.html") ? read_text(folder / "index.html", 1 << 30) : "";
  std::vector<PlannedRun> all;
  for (auto& [identity, item] : runs) {
    auto& [run, places] = item;
    try {
      std::optional<Record> stored = load_finished(run.job.folder, catalogue);
      if (stored && stored->settings.identity() == identity) run.records.push_back(std::move(*stored));
    } catch (const std::runtime_error&) {  // `inspect_runs` names it
    }
    const std::optional<Record> own = run.records.empty() ? std::nullopt : std::optional(run.records[0]);
    for (const Record& shown :
         places.empty() ? std::vector<Record>() : records_from_figures(run.job, places, page)) {
      const std::string difference = own ? own->difference_from(shown) : "";
      if (!difference.empty()) {
        throw DamagedFile(run.job.folder.string() + " disagrees with the figures' tables: " + difference +
                          ". Move away whichever was changed");
      }
      const bool adds =
          !own || (shown.has("returns") && shown.settings.loop.steps > own->settings.loop.steps);
      if (adds) run.records.push_back(shown);
    }
    all.push_back(std::move(run));
  }
  return all;
}

}  // namespace ddma
