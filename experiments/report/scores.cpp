#include "experiments/report/scores.h"

#include <algorithm>

#include "experiments/report/line_chart.h"

namespace ddma {
namespace {

using Row = Scores::Row;

// The profile's thresholds, in twentieths. A run may be worse than random, or better than scripted.
constexpr int kLowest = -10, kHighest = 30;

// Each world once, at the budget that most methods share, or the shortest of such.
std::vector<const Ranking*> one_budget_each(const std::vector<Ranking>& rankings) {
  std::vector<const Ranking*> worlds;
  for (const Ranking& ranking : rankings) {
    if (worlds.empty() || worlds.back()->first().world() != ranking.first().world()) {
      worlds.push_back(&ranking);
    }
    if (ranking.rows.size() >= worlds.back()->rows.size()) worlds.back() = &ranking;
  }
  return worlds;
}

// A setting at its default is no part of a row's name, as it may tell runs apart on only one of the tasks.
std::vector<Row> gather_rows(const std::vector<Variant>& variants, const std::vector<const Ranking*>& worlds,
                             const std::string& baseline) {
  std::vector<Row> rows;
  for (const Variant& variant : variants) {
    const RunSettings& s = *variant.blank.settings;
    Row wanted = {s.method, ""};
    for (const std::string& name : variant.blank.varied_part(false)) {
      if (s.find(name)->changed()) wanted.varied += variant.blank.spelled({name});
    }
    const auto known = std::find_if(rows.begin(), rows.end(), [&](const Row& r) {
      return r.method == s.method && r.varied == wanted.varied;
    });
    Row& row = known != rows.end() ? *known : rows.emplace_back(wanted);
    row.is_baseline |= !labelled(baseline, {&variant}).empty();
    const auto world = std::find_if(worlds.begin(), worlds.end(), [&](const Ranking* r) {
      return r->first().world() == variant.blank.world();
    });
    const Yardsticks& y = *variant.blank.yardsticks;
    if (world == worlds.end() || y.scripted.value_or(y.random) <= y.random) continue;
    const Series series = variant.at((*world)->first().steps);
    if (!series.diverged.empty()) continue;
    for (const double end : series.per_seed(&Curve::end)) {
      row.by_task[world - worlds.begin()].push_back((end - y.random) / y.span());
    }
  }
  return rows;
}

// Of the sets of two or more tasks that a method has, the one that fills the largest table.
std::set<std::size_t> choose_tasks(const std::vector<Row>& rows) {
  std::tuple<std::size_t, std::size_t, std::set<std::size_t>> best;  // cells, methods and tasks
  for (const Row& row : rows) {
    std::set<std::size_t> tasks;
    for (const auto& [task, scores] : row.by_task) tasks.insert(task);
    const std::size_t methods = std::count_if(rows.begin(), rows.end(), [&](const Row& other) {
      return std::all_of(tasks.begin(), tasks.end(),
                         [&](std::size_t task) { return other.by_task.contains(task); });
    });
    if (tasks.size() > 1) best = std::max(best, {methods * tasks.size(), methods, tasks});
  }
  return std::get<2>(best);
}

std::string label_of(const Row& row) { return row.method->name + row.varied; }
std::string title_of(const Row& row) { return row.method->title + row.varied; }

}  // namespace

Scores::Scores(const std::vector<Variant>& variants, const std::vector<Ranking>& rankings,
               const std::string& baseline) {
  const std::vector<const Ranking*> worlds = one_budget_each(rankings);
  rows = gather_rows(variants, worlds, baseline);
  const std::set<std::size_t> chosen = choose_tasks(rows);
  if (chosen.empty()) return;
  for (std::size_t task = 0; task < worlds.size(); ++task) {
    const Series& first = worlds[task]->first();
    if (chosen.contains(task)) {
      tasks.push_back(first.place());
    } else {
      left_out.push_back(first.world() + " is left out: too few of the methods have a score there.");
    }
  }
  std::vector<Strata> scores(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const std::size_t task : chosen) {
      scores[i].push_back(rows[i].by_task[task]);
      if (scores[i].back().empty()) rows[i].lacks.push_back(worlds[task]->first().world());
    }
    if (!rows[i].lacks.empty()) {
      scores[i].clear();
      left_out.push_back(title_of(rows[i]) + " is left out: it has no score on " + join(rows[i].lacks, ", ") +
                         ".");
    } else if (!rows[reference].lacks.empty() || (rows[i].is_baseline && !rows[reference].is_baseline)) {
      reference = i;
    }
  }
  for (int k = kLowest; k <= kHighest; ++k) thresholds.push_back(k / 20.0);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (scores[i].empty()) continue;
    rows[i].mean = interquartile_mean(scores[i], bootstrap_rng());
    rows[i].gap = optimality_gap(scores[i], bootstrap_rng());
    if (i != reference) {
      rows[i].improvement = probability_of_improvement(scores[i], scores[reference], bootstrap_rng());
    }
    for (const double score : thresholds) {
      rows[i].profile.push_back(share_above(scores[i], score, bootstrap_rng()));
    }
  }
}

Table Scores::table() const {
  Table table = {
      {"method", "interquartile mean", "optimality gap", "P(better than " + title_of(rows[reference]) + ")"}};
  for (const Row& row : rows) {
    if (!row.lacks.empty()) continue;
    table.push_back({title_of(row), row.mean.text(), row.gap.text(),
                     &row == &rows[reference] ? "" : row.improvement.text()});
  }
  return table;
}

std::string Scores::csv() const {
  std::string csv = kScoresColumns + std::string("\n");
  for (const Row& row : rows) {
    const auto add = [&](const char* measure, const Estimate& e, const std::string& against) {
      csv += csv_line({label_of(row), measure, csv_cell(e.value), csv_cell(e.low), csv_cell(e.high), against,
                       join(tasks, "; "), join(row.lacks, "; ")});
    };
    add("interquartile_mean", row.mean, "");
    add("optimality_gap", row.gap, "");
    if (&row != &rows[reference]) {
      add("probability_of_improvement", row.improvement, label_of(rows[reference]));
    }
  }
  return csv;
}

std::string Scores::profile_csv() const {
  std::string csv = kProfileColumns + std::string("\n");
  for (const Row& row : rows) {
    for (std::size_t k = 0; const Estimate& e : row.profile) {
      csv += csv_line(
          {label_of(row), to_text(thresholds[k++]), csv_cell(e.value), csv_cell(e.low), csv_cell(e.high)});
    }
  }
  return csv;
}

std::string Scores::draw_profile() const {
  LineChart chart = {"Score: 0 is random, and 1 scripted",
                     "Share of runs above it",
                     {thresholds[0], thresholds.back()},
                     {-0.02, 1.02},
                     {}};
  for (const Row& row : rows) {
    if (row.lacks.empty()) {
      chart.lines.push_back({title_of(row), row.method->colour, thresholds, row.profile});
    }
  }
  return chart.draw("Performance profile",
                    {chart.has_bands() ? "Higher is better. Bands: 95% intervals." : "Higher is better."});
}

}  // namespace ddma
