// Numbers that show how learning is going, as columns of curve.csv. Nothing in training reads them.
#pragma once

#include "core/archive.h"
#include "core/options.h"

namespace ddma {

class Log {
 public:
  using Column = std::size_t;

  // Every curve.csv begins with the same columns, filled or not, so that all can be read as one table.
  Log() {
    for (const std::string& name : split(kShared, ',')) column(name);
  }

  // The column of this name, which is added if it is new. Call it in a learner's constructor.
  Column column(const std::string& name) {
    if (find_named(means_, name) == nullptr) means_.push_back({name});
    return find_named(means_, name) - means_.data();
  }

  void add(Column column, float value) {
    means_[column].sum += value;
    means_[column].count += 1;
  }

  Strings names() const { return names_of(means_); }

  // Each column's mean since the last call, or "" where there was nothing to average.
  Strings take_cells() {
    Strings cells;
    for (Mean& mean : means_) {
      cells.push_back(mean.count > 0 ? to_text(static_cast<float>(mean.sum / mean.count)) : "");
      mean.sum = mean.count = 0;
    }
    return cells;
  }

  // By name, so that a checkpoint outlives a change of columns.
  void state(Archive& archive) {
    std::string header = archive.format == 1 ? kShared : join(names(), ",");
    if (archive.format > 1) archive(header);
    double dropped = 0;
    for (double Mean::*field : {&Mean::sum, &Mean::count}) {
      for (const std::string& name : split(header, ',')) {
        archive(find_named(means_, name) != nullptr ? means_[column(name)].*field : dropped);
      }
    }
  }

 private:
  static constexpr const char* kShared =
      "critic_loss,actor_loss,mean_q,epsilon,sigma,threshold,detector_accuracy,mean_p";

  struct Mean {
    std::string name;
    double sum = 0, count = 0;
  };

  std::vector<Mean> means_;
};

}  // namespace ddma
