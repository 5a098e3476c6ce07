// A figure: the runs that it shows, how it is drawn, and what is claimed of it.
#pragma once

#include "experiments/report/results.h"
#include "experiments/report/verdicts.h"

namespace ddma {

// What a claim is about, as one number for each seed. A seed that cannot show it is left out.
struct Quantity {
  const char* name;
  Sample (*measure)(const Series& series, bool charged);  // if `charged`, pre-training is paid for
  double margin = 0;                                      // the smallest effect that matters; 0 for a return
};

struct Claim {
  std::string text;
  std::string method;
  Quantity quantity;
  Test test;
  Strings rivals{};           // without any, the quantity itself is tested
  bool also_charged = false;  // judge it a second time, with pre-training charged
  double bound = 0;           // for Test::kBelow
};

struct FigureRuns;

// A kind of figure, as a tidy table and as a picture.
struct Plot {
  const char* needs;    // the table that it takes from each record
  const char* columns;  // of its CSV
  std::string (*rows)(const FigureRuns&);
  std::string (*draw)(const FigureRuns&);

  bool of_curves() const { return std::string(needs) == "returns"; }
};

// A row in a program's list of figures.
struct Figure {
  std::string name, title, task;
  Strings methods;  // its subject, and then any rivals
  Plot plot;
  int planned_seeds = 0;  // fixed in advance for the published verdicts
  std::vector<Claim> claims{};
  std::string (*remark)(const FigureRuns&) = nullptr;  // what a reader should know of these runs, or ""
};

// What a user may choose for an exported picture.
struct Style {
  std::size_t smoothing = 0;  // evaluations in each point of a curve; 0 suits it to the curve
  std::optional<Range<double>> y_range{};
  bool footnotes = true;
};

// What one figure is made from.
struct FigureRuns {
  Figure figure;
  std::vector<const Variant*> variants;
  std::vector<Series> series;  // in the paper's figures all have one budget; never empty
  Style style{};

  const Series* of_method(const std::string& name) const;

  // The lines under its picture: changed settings, runs that are not in it, and then how to read it.
  Strings footnotes(const Strings& how_to_read) const;
};

// The listed figures that the paper's runs can draw, and then a figure for each task that has a sweep.
std::vector<FigureRuns> gather_figures(const std::vector<Variant>& variants,
                                       const std::vector<Figure>& figures);

}  // namespace ddma
