// The commands that read records, and train nothing.
#include "experiments/report/report.h"

#include <iostream>

#include "experiments/cli/commands.h"
#include "experiments/report/marl_eval.h"

namespace ddma {

void print_problems(const Strings& problems) {
  for (const std::string& problem : problems) std::cerr << "ddma: " << problem << "\n";
}

void publish(ResultsFolder& folder, const Report& report) {
  write_report(folder, report);
  std::cout << report.text();
  if (!report.variants.empty())
    std::cout << "\nThe files are in " << folder.path().string() << "; start with index.html\n";
}

Work report_command(Options& flags) {
  const std::string out = flags.text("out", "", "join the folders' records in this one, and report there");
  const std::string json =
      flags.text("marl-eval", "", "also write the curves to this JSON file, for marl-eval");
  return [=](const Call& call) {
    if (out.empty() && call.words.size() > 1)
      throw UsageError("several folders need --out, for the joined report");
    if (!json.empty()) require_export(json, ".json", kMarlEvalMarks);
    ResultsFolder folder(out.empty() ? call.words[0] : out, call.catalogue);
    if (out.empty()) folder.require_existing();
    folder.inspect_runs();
    Strings missing = folder.awaited(), notes;
    for (const std::string& word : out.empty() ? Strings() : call.words) {
      const ResultsFolder source(word, call.catalogue);
      source.require_existing();
      folder.add_all(source);
      for (const std::string& line : source.awaited()) missing.push_back(word + ": " + line);
    }
    const Report report(folder, call.figures);
    const std::string curves = json.empty() ? "" : marl_eval_json(report.variants, notes);
    publish(folder, report);
    if (!json.empty()) write_text(json, curves);
    for (const std::string& note : notes) std::cerr << "In " << json << ", " << note << ".\n";
    print_problems(folder.problems());
    print_problems(missing);
    return folder.problems().empty() && missing.empty() ? 0 : 1;
  };
}

}  // namespace ddma
