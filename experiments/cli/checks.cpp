#include "experiments/cli/checks.h"

#include <iostream>

#include "core/csv.h"
#include "core/system.h"
#include "experiments/report/markup.h"

namespace ddma {
namespace {

constexpr const char* kXml = R"(<?xml version="1.0" encoding="UTF-8"?>)";

}  // namespace

Checker::Checker(Options& flags)
    : jobs(flags.integer("jobs", usable_cores(), {1, 4096}, "runs at a time")),
      junit_(flags.text("junit", "", "also write the outcome to this file, as JUnit XML")) {}

void Checker::require_room() const {
  if (!junit_.empty()) require_export(junit_, ".xml", {kXml, "<testsuite name=\"ddma "});
}

int Checker::conclude(const std::string& suite, const std::vector<Check>& checks) const {
  Table rows;
  std::string cases = "\n";
  std::size_t failed = 0;
  for (const Check& check : checks) {
    failed += check.passed ? 0 : 1;
    rows.push_back({check.passed ? "ok" : "DIFFERS", check.name, check.detail});
    cases += element("testcase", {{"classname", "ddma." + suite}, {"name", check.name}},
                     check.passed ? "" : element("failure", {{"message", check.detail}}));
  }
  std::cout << text_table(rows) << checks.size() - failed << " passed, " << failed << " failed\n";
  const Attributes totals = {
      {"name", "ddma " + suite}, {"tests", to_text(checks.size())}, {"failures", to_text(failed)}};
  if (!junit_.empty()) write_text(junit_, kXml + ("\n" + element("testsuite", totals, cases)));
  return failed > 0 ? 1 : 0;
}

}  // namespace ddma
