// The map of 2 to 4 cars.
//
//   .  floor     #  wall     0 1 2 3  the cars' starts     A B C D  their goals
//   _  corridor: touching corridor cells form one corridor, which holds one car at a time
#pragma once

#include <string>
#include <vector>

#include "core/text.h"

namespace ddma {

class Grid {
 public:
  static constexpr int kMostCars = 4, kMaxSide = 64, kUnreachable = 1 << 20;

  // One row a line. Spaces, blank lines and letter case do not matter. Throws UsageError with the line and
  // column of any fault; `source` names the text in that message.
  Grid(const Strings& lines, const std::string& source);

  // The rows joined by '/', as the `grid` setting holds them.
  std::string text() const;

  // A cell is row × cols + column.
  int rows() const { return static_cast<int>(cells_.size()) / cols_; }
  int cols() const { return cols_; }
  int size() const { return static_cast<int>(cells_.size()); }
  int row_of(int cell) const { return cell / cols_; }
  int col_of(int cell) const { return cell % cols_; }
  int cars() const { return static_cast<int>(starts_.size()); }
  int start(int car) const { return starts_[car]; }
  int goal(int car) const { return goals_[car]; }
  bool is_wall(int cell) const { return cells_[cell] == '#'; }
  int corridor(int cell) const { return corridors_[cell]; }  // its number, or −1
  int steps_to_goal(int car, int cell) const { return distances_[car][cell]; }

  // Where an action (stay, up, down, left, right) leads. At a wall or an edge, that is the same cell.
  int neighbour(int cell, int action) const;

 private:
  // The steps from `origin` to each cell, over cells whose symbol is not in `closed`.
  std::vector<int> distances_from(int origin, std::string_view closed) const;
  void number_corridors();

  std::string cells_;
  int cols_ = 0;
  std::vector<int> starts_, goals_, corridors_;
  std::vector<std::vector<int>> distances_;
};

}  // namespace ddma
