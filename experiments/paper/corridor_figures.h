// Figures 5b, 6a and 6b, which are drawn on the corridor's map, and the quantities that their claims are
// about.
#pragma once

#include "experiments/report/figure.h"

namespace ddma {

std::string visit_rows(const FigureRuns& figure);
std::string draw_visits(const FigureRuns& figure);
inline constexpr Plot kVisits = {"visits", "algo,seed,row,col,visits", visit_rows, draw_visits};

std::string route_rows(const FigureRuns& figure);
std::string draw_routes(const FigureRuns& figure);
inline constexpr Plot kRoutes = {"episode", "seed,car,t,row,col", route_rows, draw_routes};

std::string strength_rows(const FigureRuns& figure);
std::string draw_strengths(const FigureRuns& figure);
inline constexpr Plot kStrengths = {"episode", "seed,t,row,col,p", strength_rows, draw_strengths};

Sample extra_visits_near_corridor(const Series& series, bool charged);
Sample clean_arrivals(const Series& series, bool charged);
Sample extra_strength(const Series& series, bool charged);
inline constexpr Quantity kExtraVisits = {
    "share of visits near the corridor, minus those cells' share of the floor", extra_visits_near_corridor,
    0.05};
inline constexpr Quantity kCleanArrival = {"share of seeds that do so", clean_arrivals, 1};
inline constexpr Quantity kExtraStrength = {"p near the corridor or goal, minus p elsewhere", extra_strength,
                                            0.1};

std::string remark_on_epsilon(const FigureRuns& figure);

}  // namespace ddma
