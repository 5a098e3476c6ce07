// The curves in the layout that InstaDeep's marl-eval reads.
#pragma once

#include "core/files.h"
#include "experiments/report/results.h"

namespace ddma {

inline const Marks kMarlEvalMarks = {"{\n\"", "{\n\"step_1\": {\"step_count\": "};

// Adds a line to `notes` for what is left out, or stands in for what a record lacks.
std::string marl_eval_json(const std::vector<Variant>& variants, Strings& notes);

}  // namespace ddma
