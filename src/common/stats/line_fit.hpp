#pragma once

#include <vector>

namespace hopmark {

struct Point {
  double x;
  double y;  // positive
};

struct Line {
  double intercept;
  double slope;
  double worst_error;  // as a share of y
};

// The line with no negative coefficient whose relative errors have the least squares. Needs a
// point, and takes them in ascending order.
Line fit_line(const std::vector<Point>& points);

}  // namespace hopmark
