#pragma once

#include <algorithm>
#include <cmath>

#include "core/archive.h"
#include "nn/ops.h"

namespace ddma {

// The mean and spread of the batches met so far, each weighing 0.99 of the next. Before any, 0 and 1.
class RunningScale {
 public:
  void add(Var batch) {
    constexpr double kDecay = 0.99;
    for (double* total : {&count_, &sum_, &squares_}) *total *= kDecay;
    for (int r = 0; r < batch.rows(); ++r) {
      for (const double x : batch.row(r)) {
        count_ += 1;
        sum_ += x;
        squares_ += x * x;
      }
    }
  }

  // z = (x − mean) / spread, and back
  Var standardised(Var x) const {
    return static_cast<float>(1 / spread()) * (x + static_cast<float>(-mean()));
  }
  Var restored(Var z) const { return static_cast<float>(spread()) * z + static_cast<float>(mean()); }

  void state(Archive& archive) { archive(count_, sum_, squares_); }

 private:
  double mean() const { return count_ > 0 ? sum_ / count_ : 0; }
  double spread() const {
    constexpr double kLeastVariance = 1e-4;
    return count_ > 0 ? std::sqrt(std::max(squares_ / count_ - mean() * mean(), kLeastVariance)) : 1;
  }

  double count_ = 0, sum_ = 0, squares_ = 0;
};

}  // namespace ddma
