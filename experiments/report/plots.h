// Each kind of figure, as a tidy table and as a picture. The figure must have at least one run.
#pragma once

#include "experiments/report/results.h"

namespace ddma {

struct Plot {
  std::string csv, svg;
};

Plot plot_curves(const FigureResults& figure);
Plot plot_visits(const FigureResults& figure);
Plot plot_routes(const FigureResults& figure);
Plot plot_interaction(const FigureResults& figure);

}  // namespace ddma
