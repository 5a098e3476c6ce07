// Learning curves.
#pragma once

#include "experiments/report/figure.h"

namespace ddma {

// Every evaluation of every run, whatever its budget.
std::string curve_rows(const FigureRuns& runs);
std::string draw_curves(const FigureRuns& figure);

inline constexpr Plot kCurves = {"returns", "algo,seed,step,return", curve_rows, draw_curves};

inline Figure sweep_figure(const std::string& task) {
  return {"sweep-" + task, "Sweep on " + task, task, {}, kCurves};
}

// One run's curve.svg.
std::string draw_run(const Record& record);

}  // namespace ddma
