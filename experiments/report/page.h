// The report as one web page that needs no other file.
#pragma once

#include "experiments/report/claims.h"

namespace ddma {

// `pictures` holds the SVG of each figure that has runs, by name.
std::string report_page(const Results& results, const std::vector<Finding>& findings,
                        const std::map<std::string, std::string>& pictures);

}  // namespace ddma
