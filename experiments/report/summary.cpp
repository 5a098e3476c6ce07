#include "experiments/report/summary.h"

#include <algorithm>
#include <cmath>

namespace ddma {

std::string Ranking::heading() const {
  const Yardsticks& y = *first().yardsticks;
  return first().place() + " (random " + fixed(y.random, 1) + ", still " + fixed(y.still, 1) +
         (y.scripted ? ", scripted " + fixed(*y.scripted, 1) : "") + ")";
}

Table Ranking::table() const {
  Table table = {{"rank", "method", "seeds", "final return [95% interval]"}};
  for (const Row& row : rows) {
    const std::size_t diverged = row.series.diverged.size();
    table.push_back({row.end ? to_text(row.rank) : "", row.series.title(),
                     to_text(row.series.runs.size() + diverged),
                     row.end ? row.end->text() : to_text(diverged) + " diverged"});
  }
  return table;
}

std::vector<Ranking> rank(const std::vector<Variant>& variants) {
  std::map<std::tuple<const Task*, std::string, std::int64_t>, Ranking> groups;
  for (const Variant& variant : variants) {
    for (const std::int64_t steps : variant.budgets()) {
      const Series series = variant.at(steps);
      const Sample ends = series.per_seed(&Curve::end);
      if (ends.empty() && series.diverged.empty()) continue;
      groups[{series.settings->task, series.settings->world_text(), -steps}].rows.push_back(
          {series,
           series.diverged.empty() ? std::optional(estimate_mean(ends, series.scale())) : std::nullopt, 0});
    }
  }
  const auto value = [](const Ranking::Row& row) { return row.end ? row.end->value : -kUnbounded; };
  std::vector<Ranking> rankings;
  for (auto& [key, ranking] : groups) {
    std::vector<Ranking::Row>& rows = ranking.rows;
    std::stable_sort(rows.begin(), rows.end(),
                     [&](const auto& a, const auto& b) { return value(a) > value(b); });
    for (std::size_t i = 0; i < rows.size() && rows[i].end; ++i) {
      rows[i].rank =
          i > 0 && value(rows[i]) == value(rows[i - 1]) ? rows[i - 1].rank : static_cast<int>(i) + 1;
    }
    rankings.push_back(std::move(ranking));
  }
  return rankings;
}

Strings short_runs(const std::vector<Variant>& variants) {
  Strings lines;
  for (const Variant& variant : variants) {
    const std::int64_t shortest = variant.budgets().back();
    for (const auto& [seed, by_budget] : variant.runs) {
      const auto& [steps, record] = *by_budget.rbegin();
      if (steps >= shortest || record->has("divergence")) continue;
      lines.push_back(variant.blank.label() + " on " + record->settings.task->name + ", seed " +
                      to_text(seed) + ", is short: it has only " + with_commas(steps) + " of " +
                      with_commas(shortest) + " steps");
    }
  }
  return lines;
}

std::string summary_csv(const std::vector<Ranking>& rankings) {
  std::string csv = kSummaryColumns + std::string(",diverged,changed_settings\n");
  for (const Ranking& ranking : rankings) {
    for (const auto& [s, end, place] : ranking.rows) {
      const Estimate e = end.value_or(kNoEstimate);
      csv += csv_line({s.settings->task->name, end ? to_text(place) : "", s.label(),
                       to_text(s.runs.size() + s.diverged.size()), to_text(s.steps), csv_cell(e.value),
                       csv_cell(e.low), csv_cell(e.high), csv_cell(s.yardsticks->random),
                       csv_cell(s.yardsticks->still), csv_cell(s.yardsticks->scripted.value_or(NAN)),
                       to_text(s.diverged.size()), describe_changes({s})});
    }
  }
  return csv;
}

std::string measures_rows(const std::vector<Ranking>& rankings) {
  std::string csv;
  for (const Ranking& ranking : rankings) {
    for (const Ranking::Row& row : ranking.rows) {
      const Series& s = row.series;
      for (const Record* run : s.with("measures")) {
        for (const Strings& measure : run->rows("measures", {"measure", "value"})) {
          csv += csv_line({s.world(), to_text(s.steps), s.label_in_world(), to_text(run->settings.seed),
                           measure[0], measure[1], describe_changes({s})});
        }
      }
    }
  }
  return csv;
}

}  // namespace ddma
