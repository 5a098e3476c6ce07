// How well a detector's p tells the true conflicts from other places.
#pragma once

#include "algos/ddma/detector.h"
#include "envs/env.h"

namespace ddma {

struct ScoredRows {
  float score;
  double positives, negatives;  // how many rows of each class have it
};

// The chance that a positive scores above a negative, with a tie as half. None if a class is empty. Reorders
// `rows`.
std::optional<float> auroc(std::span<ScoredRows> rows);

// Over the rows of agent i's observations.
std::optional<float> auroc(const Detector& detector, Var observations, const Env& task, int i);

}  // namespace ddma
