#include "envs/corridor/grid.h"

#include <cctype>

#include "core/errors.h"
#include "envs/env.h"

namespace ddma {
namespace {

constexpr std::string_view kSymbols = ".#_0123ABCD", kMarks = "0123ABCD";

struct Drawing {
  std::string cells;
  Strings places;  // of each cell, for messages
  int cols = 0;
};

void add_row(Drawing& drawing, const std::string& line, const std::string& where) {
  const auto place = [&](std::size_t i) { return where + ", column " + to_text(i + 1) + ": "; };
  const std::string limit = "a map has at most " + to_text(Grid::kMaxSide) + " rows and columns";
  const std::string ragged = "every row needs " + to_text(drawing.cols) + " cells, as the first has";
  int count = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const auto symbol = static_cast<char>(std::toupper(static_cast<unsigned char>(line[i])));
    if (symbol == ' ' || symbol == '\t') continue;
    if (kSymbols.find(symbol) == std::string::npos) {
      throw UsageError(place(i) +
                       "unknown symbol; use . floor, # wall, _ corridor, 0 to 3 starts, A to D goals");
    }
    if (kMarks.find(symbol) != std::string::npos && drawing.cells.find(symbol) != std::string::npos) {
      throw UsageError(place(i) + "a second '" + symbol + "'; keep one");
    }
    if (++count > drawing.cols && drawing.cols > 0) throw UsageError(place(i) + "the row is long; " + ragged);
    if (count > Grid::kMaxSide) throw UsageError(place(i) + limit);
    drawing.cells += symbol;
    drawing.places.push_back(place(i));
  }
  if (count == 0) return;
  if (count < drawing.cols) throw UsageError(place(line.size()) + "the row is short; " + ragged);
  drawing.cols = count;
  if (drawing.cells.size() / count > Grid::kMaxSide) throw UsageError(place(0) + limit);
}

}  // namespace

Grid::Grid(const Strings& lines, const std::string& source) {
  Drawing drawing;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    add_row(drawing, lines[i], source + ": line " + to_text(i + 1));
  }
  cells_ = drawing.cells;
  cols_ = drawing.cols;
  const auto holds = [&](std::string_view marks) { return cells_.find_first_of(marks) != std::string::npos; };
  const auto find = [&](char mark) {
    if (holds({&mark, 1})) return static_cast<int>(cells_.find(mark));
    throw UsageError(source + ": there is no '" + mark +
                     "'; car 0 drives from 0 to A, car 1 from 1 to B, and so on");
  };
  for (int car = 0, cars = holds("3D") ? 4 : holds("2C") ? 3 : 2; car < cars; ++car) {
    starts_.push_back(find(kMarks[car]));
    goals_.push_back(find(kMarks[kMostCars + car]));
    distances_.push_back(distances_from(goals_[car], "#"));
    if (steps_to_goal(car, starts_[car]) == kUnreachable) {
      throw UsageError(drawing.places[goals_[car]] + "car " + to_text(car) +
                       " cannot reach this goal; open a way through the walls");
    }
  }
  number_corridors();
}

std::string Grid::text() const {
  Strings lines;
  for (int first = 0; first < size(); first += cols_) lines.push_back(cells_.substr(first, cols_));
  return join(lines, "/");
}

int Grid::neighbour(int cell, int action) const {
  constexpr int kDown[kActions] = {0, -1, 1, 0, 0}, kRight[kActions] = {0, 0, 0, -1, 1};
  const int row = row_of(cell) + kDown[action], col = col_of(cell) + kRight[action];
  const bool inside = row >= 0 && row < rows() && col >= 0 && col < cols_;
  return inside && !is_wall(row * cols_ + col) ? row * cols_ + col : cell;
}

std::vector<int> Grid::distances_from(int origin, std::string_view closed) const {
  std::vector<int> distance(size(), kUnreachable), queue = {origin};
  distance[origin] = 0;
  for (std::size_t head = 0; head < queue.size(); ++head) {
    for (int action = 1; action < kActions; ++action) {
      const int next = neighbour(queue[head], action);
      if (distance[next] != kUnreachable || closed.find(cells_[next]) != std::string::npos) continue;
      distance[next] = distance[queue[head]] + 1;
      queue.push_back(next);
    }
  }
  return distance;
}

void Grid::number_corridors() {
  corridors_.assign(size(), -1);
  for (int first = 0; first < size(); ++first) {
    if (cells_[first] != '_' || corridors_[first] >= 0) continue;
    const std::vector<int> distance = distances_from(first, ".#0123ABCD");
    for (int cell = first; cell < size(); ++cell) {
      if (distance[cell] != kUnreachable) corridors_[cell] = first;
    }
  }
}

}  // namespace ddma
