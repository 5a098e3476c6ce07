// Watching a policy play.
#pragma once

#include "experiments/evaluation.h"
#include "experiments/report/markup.h"

namespace ddma {

inline const Marks kAnimationMarks = {kPictureMarks[0], kPictureMarks[1], "repeatCount=\"indefinite\""};

// Centred on the origin. An agent takes its fill from the group around it.
std::string draw_shape(const Shape& shape, double scale);

// An animated SVG. If the film has signals, agents are shaded by them, and `signal` says what they mean.
std::string animate(Film film, const std::string& title, const std::string& signal);

}  // namespace ddma
