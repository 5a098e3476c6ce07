#include "experiments/report/tables.h"

#include <algorithm>
#include <cmath>

#include "core/csv.h"

namespace ddma {
namespace {

std::string csv_cell(double value) { return std::isfinite(value) ? fixed(value, 4) : ""; }

}  // namespace

Table final_returns_table(const std::vector<FinalReturn>& returns) {
  Table table = {{"task", "rank", "method", "seeds", "steps", "final return [95% interval]", "random",
                  "still", "scripted"}};
  for (const FinalReturn& row : returns) {
    const Series& s = *row.series;
    table.push_back({s.settings().task->name, to_text(row.rank), s.title(), to_text(s.runs.size()),
                     with_commas(s.steps), row.estimate.text(), fixed(s.yardsticks.random, 1),
                     fixed(s.yardsticks.still, 1), fixed(s.yardsticks.scripted, 1)});
  }
  return table;
}

Table across_tasks_table(const AcrossTasks& across) {
  Table table = {{"method", "interquartile mean", "probability that " + across.rows[0].title + " is better"}};
  for (const AcrossTasks::Row& row : across.rows) {
    table.push_back(
        {row.title, row.interquartile_mean.text(), row.beaten_by_first ? row.beaten_by_first->text() : ""});
  }
  return table;
}

std::string describe_episodes(const std::vector<Episode>& episodes) {
  Table table = {{"", "mean [95% interval] of " + with_commas(std::ssize(episodes)) + " episode(s)"}};
  const auto add_row = [&](const std::string& name, auto value_of) {
    Sample values;
    for (const Episode& episode : episodes) values.push_back(value_of(episode));
    table.push_back({name, estimate_mean(values).text()});
  };
  add_row("return", [](const Episode& episode) { return episode.total; });
  for (std::size_t k = 0; k < episodes[0].measures.size(); ++k) {
    add_row(episodes[0].measures[k].name, [&](const Episode& episode) { return episode.measures[k].value; });
  }
  return text_table(table);
}

std::string count_verdicts(const std::vector<Finding>& findings, bool charged) {
  Strings counts;
  for (const Verdict verdict : {Verdict::kSupported, Verdict::kContradicted, Verdict::kInconclusive}) {
    const auto matches = [&](const Finding& f) { return f.verdict == verdict && f.charged == charged; };
    counts.push_back(to_text(std::count_if(findings.begin(), findings.end(), matches)) + " " +
                     verdict_name(verdict));
  }
  return join(counts, ", ");
}

std::string claims_csv(const std::vector<Finding>& findings) {
  std::string csv =
      "figure,claim,verdict,effect,low,high,seeds,reason,measure,against,pretraining_charged,comparisons\n";
  for (const Finding& f : findings) {
    const Estimate effect = f.effect.value_or(Estimate{NAN, NAN, NAN});
    csv += csv_line({f.figure, f.claim, verdict_name(f.verdict), csv_cell(effect.value), csv_cell(effect.low),
                     csv_cell(effect.high), to_text(f.seeds), f.reason, f.measure, f.against,
                     f.charged ? "true" : "false", join(f.comparisons, "; ")});
  }
  return csv;
}

std::string summary_csv(const std::vector<FinalReturn>& returns) {
  std::string csv = "task,rank,algo,seeds,steps,return,low,high,random,still,scripted\n";
  for (const FinalReturn& row : returns) {
    const Series& s = *row.series;
    csv += csv_line({s.settings().task->name, to_text(row.rank), s.label, to_text(s.runs.size()),
                     to_text(s.steps), csv_cell(row.estimate.value), csv_cell(row.estimate.low),
                     csv_cell(row.estimate.high), csv_cell(s.yardsticks.random), csv_cell(s.yardsticks.still),
                     csv_cell(s.yardsticks.scripted)});
  }
  return csv;
}

}  // namespace ddma
