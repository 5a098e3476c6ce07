#include "experiments/report/claims.h"

#include <algorithm>
#include <cmath>

namespace ddma {
namespace {

// Why these runs cannot settle a claim, whatever they show.
Strings obstacles(const std::vector<const Series*>& sides, std::size_t seeds) {
  Strings found;
  const std::int64_t full = sides[0]->full_budget();
  if (sides[0]->steps < full) {
    found.push_back("shortened budget: " + with_commas(sides[0]->steps) + " of " + with_commas(full) +
                    " steps");
  }
  for (const Series* side : sides) {
    if (!side->diverged.empty()) found.push_back(side->divergence());
  }
  const std::size_t fewest = sides[0]->settings->task->fewest_seeds();
  if (seeds < fewest) found.push_back("too few usable seeds: " + to_text(seeds) + " of " + to_text(fewest));
  return found;
}

Finding judge_claim(const FigureRuns& runs, const Claim& claim, bool charged) {
  Finding finding = {&runs, &claim, charged};
  Strings names = claim.rivals, absent;
  names.insert(names.begin(), claim.method);
  std::vector<const Series*> sides;
  std::vector<Sample> samples;
  for (const std::string& name : names) {
    const Series* const side = sides.emplace_back(runs.of_method(name));
    samples.push_back(side != nullptr ? claim.quantity.measure(*side, charged) : Sample());
    if (samples.back().empty()) absent.push_back(name);
  }
  if (!absent.empty()) {
    finding.reason = "no usable runs of " + join(absent, ", ");
    return finding;
  }
  finding.seeds = samples[0].size();
  for (const Sample& sample : samples) finding.seeds = std::min(finding.seeds, sample.size());

  const bool of_returns = claim.quantity.margin == 0;
  const Scale scale = of_returns ? sides[0]->scale() : Scale{1};
  finding.margin = claim.test == Test::kBelow ? claim.bound
                   : of_returns               ? sides[0]->margin()
                                              : claim.quantity.margin;
  const Ruling ruling =
      rule_on(claim.test, samples[0], {samples.begin() + 1, samples.end()}, finding.margin, scale);
  finding.effect = ruling.effects[ruling.deciding];
  for (std::size_t i = 1; i < sides.size(); ++i) {
    finding.comparisons.push_back(sides[i]->title() + " " + ruling.effects[i - 1].text());
    if (i - 1 == ruling.deciding) finding.against = sides[i]->title();
  }
  const Strings blocking = obstacles(sides, finding.seeds);
  finding.verdict = blocking.empty() ? ruling.verdict : Verdict::kInconclusive;
  finding.reason = blocking.empty() ? ruling.reason : join(blocking, "; ");
  return finding;
}

}  // namespace

Sample measure_curves(const Series& series, bool charged, double (Curve::*summary)() const) {
  const std::int64_t every = series.settings->loop.eval_every;
  const std::size_t delay = charged ? (series.pretraining_steps() + every - 1) / every : 0;
  Sample values;
  for (Curve& curve : series.curves()) {
    curve.returns.insert(curve.returns.begin(), std::min(delay, curve.steps.size()),
                         series.yardsticks->random);
    curve.returns.resize(curve.steps.size());
    values.push_back((curve.*summary)());
  }
  return values;
}

std::vector<Finding> judge(const FigureRuns& runs) {
  std::vector<Finding> findings;
  for (const bool charged : {false, true}) {
    for (const Claim& claim : runs.figure.claims) {
      if (!charged || claim.also_charged) findings.push_back(judge_claim(runs, claim, charged));
    }
  }
  return findings;
}

std::string count_verdicts(const std::vector<Finding>& findings, bool charged) {
  Strings counts;
  for (const Verdict verdict :
       {Verdict::kSupported, Verdict::kContradicted, Verdict::kNegligible, Verdict::kInconclusive}) {
    const auto matches = [&](const Finding& f) { return f.verdict == verdict && f.charged == charged; };
    counts.push_back(to_text(std::count_if(findings.begin(), findings.end(), matches)) + " " +
                     verdict_name(verdict));
  }
  return join(counts, ", ");
}

std::string claims_csv(const std::vector<Finding>& findings) {
  std::string csv = kClaimsColumns + std::string(",margin,changed_settings\n");
  for (const Finding& f : findings) {
    const Estimate effect = f.effect.value_or(kNoEstimate);
    csv +=
        csv_line({f.runs->figure.name, f.text(), verdict_name(f.verdict), csv_cell(effect.value),
                  csv_cell(effect.low), csv_cell(effect.high), to_text(f.seeds), f.reason,
                  f.claim->quantity.name, f.against, f.charged ? "true" : "false", join(f.comparisons, "; "),
                  csv_cell(f.effect && f.claim->test != Test::kEverySeed ? f.margin : NAN),
                  describe_changes(f.runs->series)});
  }
  return csv;
}

}  // namespace ddma
