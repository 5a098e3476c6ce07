#include "experiments/report/claims.h"

#include <algorithm>
#include <cmath>

#include "experiments/report/quantities.h"

namespace ddma {
namespace {

constexpr std::size_t kFewestSeeds = 4;
constexpr double kLevelShare = 0.05, kFailingReturn = 15;

enum class Test : std::uint8_t { kHigher, kLower, kLevel, kFails, kEverySeed };

struct Claim {
  const char* figure;
  const char* text;
  const char* method;
  Quantity quantity;
  Test test;
  const char* rivals = "";  // names with spaces between; without any, the quantity itself is tested
  bool also_charged = false;
};

constexpr const char* kGridRivals = "mapg vdn qmix";
constexpr const char* kParticleRivals = "maddpg maac g2anet noisy-maddpg";

constexpr Claim kClaims[] = {
    {"fig5a", "DDMA ends highest", "ddma", Quantity::kEnd, Test::kHigher, kGridRivals, true},
    {"fig5a", "DDMA gets there first", "ddma", Quantity::kArea, Test::kHigher, kGridRivals, true},
    {"fig5a", "VDN struggles", "vdn", Quantity::kArea, Test::kLower, "ddma"},
    {"fig5a", "QMIX struggles", "qmix", Quantity::kArea, Test::kLower, "ddma"},
    {"fig5a", "MAPG fails", "mapg", Quantity::kEnd, Test::kFails},
    {"fig5b", "Visits gather around the corridor", "ddma", Quantity::kVisitsNearCorridor, Test::kHigher,
     "ddma-e"},
    {"fig6a", "Both cars arrive with no collision", "ddma", Quantity::kCleanArrival, Test::kEverySeed},
    {"fig6b", "p is high near the corridor and the goal", "ddma", Quantity::kExtraStrength, Test::kHigher},
    {"fig7a", "DDMA starts higher", "ddma", Quantity::kStart, Test::kHigher, kParticleRivals},
    {"fig7a", "DDMA learns faster", "ddma", Quantity::kArea, Test::kHigher, kParticleRivals, true},
    {"fig7a", "DDMA ends higher", "ddma", Quantity::kEnd, Test::kHigher, kParticleRivals, true},
    {"fig7b", "DDMA starts higher", "ddma", Quantity::kStart, Test::kHigher, kParticleRivals},
    {"fig7b", "DDMA learns faster", "ddma", Quantity::kArea, Test::kHigher, kParticleRivals, true},
    {"fig7b", "DDMA ends higher", "ddma", Quantity::kEnd, Test::kHigher, kParticleRivals, true},
    {"fig7c", "DDMA is level with the rest", "ddma", Quantity::kEnd, Test::kLevel, kParticleRivals, true},
    {"fig7d", "DDMA-N is slower", "ddma-n", Quantity::kArea, Test::kLower, "ddma"},
    {"fig7d", "DDMA-E is fast", "ddma-e", Quantity::kArea, Test::kHigher, "ddma-n"},
    {"fig7d", "DDMA-E ends lower", "ddma-e", Quantity::kEnd, Test::kLower, "ddma"},
};

// The effects for which a claim holds.
struct Region {
  double low, high;
  std::string words;
};

Region region_of(Test test, const Yardsticks& yardsticks) {
  if (test == Test::kHigher) return {0, kUnbounded, "above 0"};
  if (test == Test::kLower) return {-kUnbounded, 0, "below 0"};
  if (test == Test::kFails) return {-kUnbounded, kFailingReturn, "below " + to_text(kFailingReturn)};
  const double margin = kLevelShare * std::abs(yardsticks.scripted - yardsticks.random);
  return {-margin, margin, "within ±" + rounded_text(margin)};
}

struct Comparison {
  std::string against;
  Estimate effect;
  Verdict verdict;
  std::string reason;
  double slack;  // how far inside the region the effect is
};

Comparison compare(const std::string& against, const Estimate& effect, const Region& region) {
  const double slack = std::min(effect.value - region.low, region.high - effect.value);
  if (effect.low > region.low && effect.high < region.high) {
    return {against, effect, Verdict::kSupported, "the whole interval is " + region.words, slack};
  }
  if (effect.high < region.low || effect.low > region.high) {
    return {against, effect, Verdict::kContradicted, "none of the interval is " + region.words, slack};
  }
  const std::string reason =
      effect.low == effect.high ? "an exact tie" : "only part of the interval is " + region.words;
  return {against, effect, Verdict::kInconclusive, reason, slack};
}

Comparison count_seeds(const Sample& successes) {
  const auto count = std::count(successes.begin(), successes.end(), 1.0);
  const Verdict unless_all = count == 0 ? Verdict::kContradicted : Verdict::kInconclusive;
  return {"",
          {average(successes), -kUnbounded, kUnbounded},
          count == std::ssize(successes) ? Verdict::kSupported : unless_all,
          "in " + to_text(count) + " of " + to_text(successes.size()) + " seeds",
          0};
}

// Why these runs cannot settle a claim, whatever they show.
Strings obstacles(const FigureResults& figure, const Series& subject, std::size_t seeds) {
  Strings found;
  const std::string full = find_named(subject.settings().declared, "steps")->default_value;
  const auto budget = static_cast<std::int64_t>(parse_count(full).value_or(0));
  if (std::any_of(figure.series.begin(), figure.series.end(), [](const Series& s) { return s.unfinished; })) {
    found.emplace_back("a run is shorter than planned");
  }
  if (subject.steps < budget) {
    found.push_back("shortened budget: " + with_commas(subject.steps) + " of " + with_commas(budget) +
                    " steps");
  }
  if (seeds < kFewestSeeds) {
    found.push_back("too few usable seeds: " + to_text(seeds) + " of " + to_text(kFewestSeeds));
  }
  return found;
}

Finding judge_claim(const Claim& claim, const FigureResults& figure, bool charged) {
  Finding finding;
  finding.figure = claim.figure;
  finding.claim = std::string(claim.text) + (charged ? " (pre-training charged)" : "");
  finding.measure = quantity_name(claim.quantity);
  finding.charged = charged;

  std::vector<const Series*> sides;  // the claim's method, then its rivals
  Strings absent;
  for (const std::string& name : split(trim(std::string(claim.method) + " " + claim.rivals), ' ')) {
    const auto found = std::find_if(figure.series.begin(), figure.series.end(),
                                    [&](const Series& s) { return s.label == name; });
    found == figure.series.end() ? absent.push_back(name) : sides.push_back(&*found);
  }
  if (!absent.empty()) {
    finding.reason = "no runs of " + join(absent, ", ");
    return finding;
  }

  const Sample own = measure(claim.quantity, *sides[0], charged);
  const Region region = region_of(claim.test, sides[0]->yardsticks);
  std::vector<Comparison> comparisons;
  finding.seeds = own.size();
  if (sides.size() == 1 && !own.empty()) {
    comparisons.push_back(claim.test == Test::kEverySeed ? count_seeds(own)
                                                         : compare("", estimate_mean(own), region));
  }
  for (std::size_t i = 1; i < sides.size(); ++i) {
    const Sample theirs = measure(claim.quantity, *sides[i], charged);
    finding.seeds = std::min(finding.seeds, theirs.size());
    comparisons.push_back(compare(sides[i]->title(), estimate_difference(own, theirs), region));
    finding.comparisons.push_back(sides[i]->title() + " " + comparisons.back().effect.text());
  }

  const auto worst =
      std::min_element(comparisons.begin(), comparisons.end(), [](const auto& a, const auto& b) {
        return std::pair(a.verdict, a.slack) < std::pair(b.verdict, b.slack);
      });
  if (worst != comparisons.end()) {
    finding.effect = worst->effect;
    finding.against = worst->against;
  }
  const Strings blocking = obstacles(figure, *sides[0], finding.seeds);
  finding.verdict = blocking.empty() ? worst->verdict : Verdict::kInconclusive;
  finding.reason = blocking.empty() ? worst->reason : join(blocking, "; ");
  return finding;
}

}  // namespace

const char* verdict_name(Verdict verdict) {
  constexpr const char* kNames[] = {"contradicted", "inconclusive", "supported"};
  return kNames[static_cast<int>(verdict)];
}

std::vector<Finding> judge(const FigureResults& figure) {
  std::vector<Finding> findings;
  for (const bool charged : {false, true}) {
    for (const Claim& claim : kClaims) {
      if (claim.figure != figure.name || (charged && !claim.also_charged)) continue;
      findings.push_back(judge_claim(claim, figure, charged));
    }
  }
  return findings;
}

}  // namespace ddma
