#include "experiments/report/verdicts.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.h"

namespace ddma {
namespace {

constexpr double kAlpha = 0.05;
constexpr std::size_t kMostSeeds = 1000;

// An open range of effects.
struct Region {
  double low, high;
  std::string words;

  bool holds(const Estimate& effect) const { return effect.low > low && effect.high < high; }
  bool excludes(const Estimate& effect) const { return effect.high < low || effect.low > high; }
  double depth_of(double effect) const { return std::min(effect - low, high - effect); }
};

Region above(double bound) {
  return {bound, kUnbounded, "above " + (bound == 0 ? "0" : rounded_text(bound))};
}
Region below(double bound) {
  return {-kUnbounded, bound, "below " + (bound == 0 ? "0" : rounded_text(bound))};
}

Region claimed_region(Test test, double margin) {
  if (test == Test::kHigher) return above(0);
  if (test == Test::kLower) return below(0);
  if (test == Test::kBelow) return below(margin);
  return {-margin, margin, "within ±" + rounded_text(margin)};
}

std::vector<Estimate> effects_of(const Sample& own, const std::vector<Sample>& rivals, Scale scale,
                                 double alpha) {
  if (rivals.empty()) return {estimate_mean(own, scale, 1 - alpha)};
  std::vector<Estimate> effects;
  for (const Sample& rival : rivals) effects.push_back(estimate_difference(own, rival, scale, 1 - alpha));
  return effects;
}

Ruling rule_on_intervals(Test test, const Sample& own, const std::vector<Sample>& rivals, double margin,
                         Scale scale) {
  const bool directed = test == Test::kHigher || test == Test::kLower;
  const Region claimed = claimed_region(test, margin);
  const Region too_small = test == Test::kHigher ? below(margin) : above(-margin);
  const std::vector<Estimate> effects = effects_of(own, rivals, scale, kAlpha);

  // Any one rival can sink a claim, so they share α. Support needs them all, and so no correction.
  const bool corrected = directed && rivals.size() > 1;
  const std::vector<Estimate> widened =
      corrected ? effects_of(own, rivals, scale, kAlpha / static_cast<double>(rivals.size())) : effects;

  const bool supported = std::all_of(effects.begin(), effects.end(),
                                     [&](const Estimate& effect) { return claimed.holds(effect); });
  std::vector<std::pair<Verdict, double>> standings;  // the least is the worst for the claim
  for (std::size_t i = 0; i < effects.size(); ++i) {
    Verdict verdict = claimed.holds(effects[i]) ? Verdict::kSupported : Verdict::kInconclusive;
    if (directed && !supported && too_small.holds(widened[i])) verdict = Verdict::kNegligible;
    if (claimed.excludes(widened[i])) verdict = Verdict::kContradicted;
    standings.emplace_back(verdict, claimed.depth_of(effects[i].value));
  }
  const auto worst =
      static_cast<std::size_t>(std::min_element(standings.begin(), standings.end()) - standings.begin());
  const auto ruling = [&](const std::string& reason) {
    return Ruling{standings[worst].first, effects, worst, reason};
  };

  if (supported) return ruling("the whole interval is " + claimed.words);
  if (standings[worst].first == Verdict::kInconclusive) {
    return ruling("only part of the interval is " + claimed.words);
  }
  const std::string interval = corrected ? "the interval widened for " + to_text(rivals.size()) +
                                               " rivals, " + widened[worst].text() + ","
                                         : "the interval";
  if (standings[worst].first == Verdict::kContradicted) {
    return ruling("none of " + interval + " is " + claimed.words);
  }
  return ruling("all of " + interval + " is " + too_small.words + ": too small to matter");
}

// A sample of at least this many seeds with the same mean and variance, which are all that an interval uses.
Sample grown(const Sample& sample, std::size_t seeds) {
  Sample larger(std::max(seeds, sample.size()), average(sample));
  const double offset = std::sqrt(variance(sample) * static_cast<double>(larger.size() - 1) / 2);
  larger.front() -= offset;
  larger.back() += offset;
  return larger;
}

// The first round number of seeds that gives a verdict, if the means and variances stay as they are.
std::string seeds_to_decide(Test test, const Sample& own, const std::vector<Sample>& rivals, double margin,
                            Scale scale) {
  std::size_t fewest = own.size();
  for (const Sample& rival : rivals) fewest = std::min(fewest, rival.size());
  if (fewest < 2) return "one seed cannot show how many would decide it";
  for (std::size_t seeds = 3; seeds <= kMostSeeds; seeds += seeds < 10 ? 1 : seeds < 100 ? 5 : 50) {
    if (seeds <= fewest) continue;
    std::vector<Sample> larger;
    for (const Sample& rival : rivals) larger.push_back(grown(rival, seeds));
    if (rule_on_intervals(test, grown(own, seeds), larger, margin, scale).verdict != Verdict::kInconclusive) {
      return "about " + to_text(seeds) + " seeds would decide it";
    }
  }
  return "it would take over " + with_commas(static_cast<std::int64_t>(std::max(kMostSeeds, fewest))) +
         " seeds to decide it";
}

Ruling rule_on_successes(const Sample& own) {
  const auto successes = std::count(own.begin(), own.end(), 1.0);
  const std::vector<Estimate> share = {{average(own), -kUnbounded, kUnbounded}};
  const std::string tally = "in " + to_text(successes) + " of " + to_text(own.size()) + " seeds";
  if (successes == std::ssize(own)) return {Verdict::kSupported, share, 0, tally};
  if (successes == 0) return {Verdict::kContradicted, share, 0, tally};
  return {Verdict::kInconclusive, share, 0, tally + "; more seeds cannot decide it"};
}

}  // namespace

const char* verdict_name(Verdict verdict) {
  constexpr const char* kNames[] = {"contradicted", "negligible", "inconclusive", "supported"};
  return kNames[static_cast<int>(verdict)];
}

Ruling rule_on(Test test, const Sample& own, const std::vector<Sample>& rivals, double margin, Scale scale) {
  if (test == Test::kEverySeed) return rule_on_successes(own);
  Ruling ruling = rule_on_intervals(test, own, rivals, margin, scale);
  if (ruling.verdict == Verdict::kInconclusive) {
    ruling.reason += "; " + seeds_to_decide(test, own, rivals, margin, scale);
  }
  return ruling;
}

}  // namespace ddma
