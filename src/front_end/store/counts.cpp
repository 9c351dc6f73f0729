#include "store/counts.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "store/counterparts.hpp"

namespace hopmark {
namespace {

constexpr NumberAxis nodes_axis("nodes");

// The cases of one table in one log.
struct Curve {
  std::size_t log;
  const Marks* marks;
  std::vector<Case*> cases;

  [[nodiscard]] std::int64_t ranks() const { return cases.front()->number_or(axis::ranks, 0); }
};

// By what their cases have in common, `ignored` aside.
std::map<std::string, std::vector<Curve>> curves_in(const std::vector<LoggedCases>& logs,
                                                    AxisName ignored) {
  std::map<std::string, std::vector<Curve>> curves;
  for (std::size_t log = 0; log < logs.size(); ++log) {
    for (std::size_t id = 0; id < logs[log].marks->size(); ++id) {
      Case& which = logs[log].cases->at(id);
      const Marks* marks = logs[log].marks->at(id).get();
      std::vector<Curve>& like = curves[curve_key_of(which.without(ignored))];
      if (like.empty() || like.back().marks != marks) like.push_back({log, marks, {}});
      like.back().cases.push_back(&which);
    }
  }
  return curves;
}

}  // namespace

Words assume_rank_counts(const std::vector<LoggedCases>& logs) {
  Words notes;
  for (const auto& [key, curves] : curves_in(logs, axis::ranks)) {
    std::set<std::int64_t> counts;
    std::set<std::size_t> stating;  // the logs; within one, such tables are no repeats
    for (const Curve& curve : curves) {
      if (curve.ranks() == 0) continue;
      counts.insert(curve.ranks());
      stating.insert(curve.log);
    }
    for (const Curve& curve : curves) {
      if (counts.size() != 1 || stating.contains(curve.log)) continue;
      for (Case* which : curve.cases) which->axes.emplace_back(axis::ranks, *counts.begin());
      notes = {fmt::format(
          "some logs do not say how many ranks ran {}, so hopmark assumes {}, as in the others",
          curve.cases.front()->benchmark, *counts.begin())};
    }
  }
  return notes;
}

void name_node_counts(const std::vector<LoggedCases>& logs) {
  for (const auto& [key, curves] : curves_in(logs, nodes_axis)) {
    std::set<std::int64_t> counts;
    for (const Curve& curve : curves) counts.insert(curve.marks->nodes);
    counts.erase(0);
    for (const Curve& curve : curves) {
      if (counts.size() < 2 || curve.marks->nodes == 0) continue;
      for (Case* which : curve.cases) {
        *which = which->without(nodes_axis);
        which->axes.emplace_back(nodes_axis, curve.marks->nodes);
      }
    }
  }
}

}  // namespace hopmark
