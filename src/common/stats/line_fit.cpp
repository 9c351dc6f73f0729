#include "stats/line_fit.hpp"

#include <algorithm>
#include <cmath>

namespace hopmark {

Line fit_line(const std::vector<Point>& points) {
  const auto weighted_sum = [&](const auto& term) {
    double sum = 0;
    for (const Point& point : points) sum += term(point) / (point.y * point.y);
    return sum;
  };
  const double weight = weighted_sum([](Point) { return 1.0; });
  const double x = weighted_sum([](Point p) { return p.x; }) / weight;
  const double y = weighted_sum([](Point p) { return p.y; }) / weight;
  const double spread = weighted_sum([&](Point p) { return (p.x - x) * (p.x - x); });

  Line line{0, 0, 0};
  if (points.front().x != points.back().x) {
    line.slope =
        std::max(0.0, weighted_sum([&](Point p) { return (p.x - x) * (p.y - y); }) / spread);
  }
  line.intercept = y - line.slope * x;
  if (line.intercept < 0) {
    line = {0, weighted_sum([](Point p) { return p.x * p.y; }) / weighted_sum([](Point p) {
                 return p.x * p.x;
               }),
            0};
  }
  for (const Point& point : points) {
    line.worst_error =
        std::max(line.worst_error, std::abs((line.intercept + line.slope * point.x) / point.y - 1));
  }
  return line;
}

}  // namespace hopmark
