// Lines with intervals, on two axes, above a legend.
#pragma once

#include <map>

#include "core/options.h"
#include "experiments/report/stats.h"

namespace ddma {

struct LineChart {
  struct Line {
    std::string title;
    int colour;  // its method's own, or -1
    Sample xs;
    std::vector<Estimate> ys;
    std::vector<Sample> faint{};  // other values at each x, to be drawn behind
  };

  std::string x_name, y_name;
  Range<double> x, y;
  std::vector<Line> lines;
  std::map<double, Strings> levels{};  // to be marked across it, with their names

  bool has_bands() const { return lines.size() <= 8; }  // more would hide the lines
  std::string draw(const std::string& title, const Strings& notes) const;
};

}  // namespace ddma
