// The Hungarian method, in O(n³): each row in turn joins along a shortest augmenting path.
#include "envs/particles/assignment.h"

#include <algorithm>
#include <tuple>

namespace ddma {

std::vector<int> shortest_assignment(std::span<const Point> from, std::span<const Point> to) {
  const int rows = static_cast<int>(from.size()), cols = static_cast<int>(to.size());
  const int n = std::max(rows, cols);  // made square with partners that cost nothing
  const auto cost = [&](int r, int c) { return r < rows && c < cols ? distance(from[r], to[c]) : 0.0; };
  std::vector<double> row_price(n), col_price(n + 1), slack;
  std::vector<int> owner(n + 1, -1), came_from(n + 1);
  std::vector<bool> reached;
  for (int row = 0; row < n; ++row) {
    int col = n;  // a spare column, where the new row starts
    owner[col] = row;
    slack.assign(n + 1, std::numeric_limits<double>::infinity());
    reached.assign(n + 1, false);
    while (owner[col] >= 0) {
      reached[col] = true;
      int nearest = -1;
      for (int c = 0; c < n; ++c) {
        if (reached[c]) continue;
        const double reduced = cost(owner[col], c) - row_price[owner[col]] - col_price[c];
        if (reduced < slack[c]) std::tie(slack[c], came_from[c]) = std::pair(reduced, col);
        if (nearest < 0 || slack[c] < slack[nearest]) nearest = c;
      }
      const double step = slack[nearest];
      for (int c = 0; c <= n; ++c) {
        if (reached[c]) row_price[owner[c]] += step;
        (reached[c] ? col_price[c] : slack[c]) -= step;
      }
      col = nearest;
    }
    for (; col != n; col = came_from[col]) owner[col] = owner[came_from[col]];
  }
  std::vector<int> partner(rows, -1);
  for (int c = 0; c < cols; ++c) {
    if (owner[c] < rows) partner[owner[c]] = c;
  }
  return partner;
}

}  // namespace ddma
