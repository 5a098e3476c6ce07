#include "algos/ddma/settings.h"

namespace ddma {
namespace {

DetectorSettings read_detector(Options& from) {
  return {from.real("detector-percentile", 60, {1, 99}, "label threshold in Eq. 4"),
          from.real("detector-rate", 1e-3F, {0, 1e30F}, "Adam's rate for the detector"),
          from.integer("detector-width", 64, {1, 2048}, "units in each of the detector's two hidden layers"),
          from.integer("detector-steps", 200, {1, 100'000}, "Adam steps in a fit"),
          from.integer("detector-batch", 1000, {1, 65'536}, "rows from each class in a step")};
}

void read_fits(Options& from, bool discrete, FocusSettings& s) {
  s.detector = read_detector(from);
  s.every = from.integer("detector-every", discrete ? 100 : 10'000, {1, 1'000'000'000},
                         discrete ? "episodes between fits" : "steps between fits");
  s.window = from.integer("detector-window", 10'000, {2, 10'000'000}, "latest transitions in a fit");
  s.k = from.real("discrepancy-k", 1, {0, 1e6F}, "k in Eq. 2 and 3");
}

FocusSettings read_focus(Options& from, bool discrete, FocusSettings::Source source) {
  FocusSettings s = {source};
  if (s.has_detector()) read_fits(from, discrete, s);
  s.doubled_gain = from.choice("focus-gain", "excess", {"excess", "doubled"},
                               "g is max(0, p - 0.5), or 2p where p > 0.5") == "doubled";
  if (discrete) {
    s.counts_episodes = from.choice("focus-clock", "step", {"step", "episode"}, "T in Eq. 6") == "episode";
    s.budget = from.real("focus-budget", 0, {0, 1},
                         "mean extra epsilon, shared out by g, in place of Eq. 6, which fades; 0 for Eq. 6");
    if (s.budget > 0) from.retract("focus-clock");
  } else {
    s.alpha = Schedule::read(from, "alpha", {0.2F, 0.01F, 500'000}, 100, "alpha in Eq. 5", "steps");
  }
  return s;
}

}  // namespace

DdmaSettings DdmaSettings::read(Options& from, const Spaces& spaces) {
  using Source = FocusSettings::Source;
  DdmaSettings s{};
  s.transfer = from.boolean("transfer", true, "start from the single-agent policy; off in DDMA-N");
  s.copied_targets = from.choice("targets", "copied", {"copied", "random"},
                                 "the target networks after the transfer") == "copied";
  if (!s.transfer) from.retract("targets");
  const std::string focus = from.choice("focus", "detector", {"detector", "random", "oracle", "off"},
                                        "where extra exploration goes; random takes p from a stored "
                                        "observation, and oracle from the true conflicts; off in DDMA-E");
  if (focus == "oracle" && !spaces.knows_conflicts) {
    from.refuse("focus",
                "cannot be oracle, as this task does not know its true conflicts; choose another focus");
  }
  if (focus == "off") return s;
  s.focus = read_focus(from, spaces.discrete,
                       focus == "oracle"   ? Source::kOracle
                       : focus == "random" ? Source::kRandom
                                           : Source::kDetector);
  return s;
}

}  // namespace ddma
