// The commands that read records, and train nothing.
#include "experiments/report/report.h"

#include <algorithm>
#include <iostream>

#include "core/system.h"
#include "experiments/cli/commands.h"
#include "experiments/report/marl_eval.h"

namespace ddma {
namespace {

// A report's pictures start otherwise, so neither kind can replace the other.
const std::string kExportMark = "<!-- Exported by ddma plot. -->\n";

Style read_style(Options& flags) {
  constexpr double kFarthest = 1e12;
  Style style;
  style.smoothing = flags.integer("smooth", 0, {1, 1'000'000},
                                  "evaluations in each point; by default, enough to leave 50 points");
  const std::string range = flags.text("y-range", "", "LOW,HIGH: the returns to show");
  style.footnotes = !flags.boolean("no-footnotes", false, "leave out the notes under the picture");
  if (range.empty()) return style;
  const Strings ends = split(range, ',');
  const double low = parse_real(ends[0]).value_or(NAN), high = parse_real(ends.back()).value_or(NAN);
  if (ends.size() != 2 || !(-kFarthest < low && low < high && high < kFarthest)) {
    flags.refuse("y-range",
                 "cannot be '" + range + "'; give the lowest and the highest return, as in -200,0");
  }
  style.y_range = {low, high};
  return style;
}

// In the order of the labels.
std::vector<Series> choose_series(const FigureRuns& runs, const std::string& labels) {
  std::vector<Series> chosen;
  std::set<const Series*> taken;
  std::vector<const Variant*> drawn;
  for (const Variant* variant : runs.variants) {
    const auto is_its = [&](const Series& series) { return series.settings == variant->blank.settings; };
    if (std::any_of(runs.series.begin(), runs.series.end(), is_its)) drawn.push_back(variant);
  }
  for (const std::string& label : split(labels, ',')) {
    const std::vector<const Variant*> meant = labelled(trim(label), drawn);
    if (meant.empty()) {
      throw UsageError(runs.figure.name + " has no '" + label + "'. Valid: " + list_labels(drawn));
    }
    for (const Variant* variant : meant) {
      for (const Series& series : runs.series) {
        if (series.settings == variant->blank.settings && taken.insert(&series).second) {
          chosen.push_back(series);
        }
      }
    }
  }
  return chosen;
}

}  // namespace

void print_problems(const Strings& problems) {
  for (const std::string& problem : problems) std::cerr << "ddma: " << problem << "\n";
}

void publish(ResultsFolder& folder, const Report& report) {
  write_report(folder, report);
  std::cout << report.text();
  if (!report.variants.empty()) {
    std::cout << "\nThe files are in " << folder.path().string() << "; start with index.html\n";
  }
}

Work report_command(Options& flags) {
  const std::string out = flags.text("out", "", "join the folders' records in this one, and report there");
  const std::string baseline =
      flags.text("baseline", "", "A[,B]: compare each method with these, now and in later reports");
  const std::string json =
      flags.text("marl-eval", "", "also write the curves to this JSON file, for marl-eval");
  return [=](const Call& call) {
    if (out.empty() && call.words.size() > 1) {
      throw UsageError("several folders need --out, for the joined report");
    }
    if (!json.empty()) require_export(json, ".json", kMarlEvalMarks);
    ResultsFolder folder(out.empty() ? call.words[0] : out, call.catalogue);
    if (out.empty()) folder.require_existing();
    folder.inspect_runs();
    Strings missing = folder.awaited(), notes;
    for (const std::string& word : out.empty() ? Strings() : call.words) {
      const ResultsFolder source(word, call.catalogue);
      source.require_existing();
      std::cerr << folder.add_all(source);
      for (const std::string& line : source.awaited()) missing.push_back(word + ": " + line);
    }
    const Report report(folder, call.figures, baseline);
    const std::string curves = json.empty() ? "" : marl_eval_json(report.variants, notes);
    const FolderLock lock(folder.path());
    publish(folder, report);
    if (!json.empty()) write_text(json, curves);
    for (const std::string& note : notes) std::cerr << "In " << json << ", " << note << ".\n";
    print_problems(folder.problems());
    print_problems(missing);
    return folder.problems().empty() && missing.empty() ? 0 : 1;
  };
}

Work plot_command(Options& flags) {
  const std::string out = flags.text("out", "plot.svg", "the file to write");
  const std::string labels =
      flags.text("algo", "", "A,B: the methods to draw, in this order; by default all");
  const std::string title = flags.text("title", "", "another title, or none");
  const Style style = read_style(flags);
  return [=](const Call& call) {
    require_export(out, ".svg", {kExportMark});
    const ResultsFolder folder(call.words[0], call.catalogue);
    folder.require_existing();
    const std::vector<Variant> variants = arrange(folder);
    const std::vector<FigureRuns> figures = gather_figures(variants, call.figures);
    Strings names;
    for (const FigureRuns& runs : figures) names.push_back(runs.figure.name);
    const auto found =
        std::find(names.begin(), names.end(), call.words.size() > 1 ? normal_name(call.words[1]) : "");
    if (found == names.end()) {
      throw UsageError("name a figure that " + call.words[0] +
                       " has runs for: " + (names.empty() ? "there is none yet" : join(names, ", ")));
    }
    FigureRuns runs = figures[found - names.begin()];
    if (!runs.figure.plot.of_curves() && (style.smoothing > 0 || style.y_range)) {
      throw UsageError(*found + " has no curves; leave out --smooth and --y-range");
    }
    runs.style = style;
    if (!labels.empty()) runs.series = choose_series(runs, labels);
    if (!title.empty()) runs.figure.title = title == "none" ? "" : title;
    write_text(out, kExportMark + runs.figure.plot.draw(runs));
    std::cout << "Wrote " << out << "\n";
    print_problems(folder.problems());
    return folder.problems().empty() ? 0 : 1;
  };
}

}  // namespace ddma
