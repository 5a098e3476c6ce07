// The report as one web page that needs no other file.
#pragma once

#include "experiments/report/report.h"

namespace ddma {

inline const Marks kPageMarks = {"<!DOCTYPE html>", "<title>DDMA report</title>"};

// `files` holds each figure's SVG.
std::string report_page(const Report& report, const std::map<std::string, std::string>& files);

}  // namespace ddma
