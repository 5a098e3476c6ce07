// Numbers that show how learning is going. Nothing in training reads them.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "core/archive.h"
#include "core/text.h"

namespace ddma {

class Diagnostics {
 public:
  enum Column : std::uint8_t {
    kCriticLoss,
    kActorLoss,
    kMeanQ,
    kEpsilon,
    kSigma,
    kThreshold,
    kAccuracy,
    kMeanP
  };
  static constexpr const char* kHeader =
      "critic_loss,actor_loss,mean_q,epsilon,sigma,threshold,detector_accuracy,mean_p";

  void add(Column column, float value) {
    sums_[column] += value;
    counts_[column] += 1;
  }

  // Each column's mean since the last call, after a comma. A column with no values is left empty.
  std::string take_cells() {
    std::string cells;
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      cells += "," + (counts_[i] > 0 ? to_text(static_cast<float>(sums_[i] / counts_[i])) : "");
    }
    *this = {};
    return cells;
  }

  void state(Archive& archive) { archive(sums_, counts_); }

 private:
  std::array<double, kMeanP + 1> sums_{}, counts_{};
};

}  // namespace ddma
