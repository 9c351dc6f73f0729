#pragma once

#include "results/results.hpp"

namespace hopmark {

// Results whose times are known: each case's launches lie within `scatter` of its time.
inline Results synthetic_results(const std::vector<std::pair<Case, double>>& times,
                                 double scatter = 0.01, std::size_t launches = 10) {
  Results results;
  results.add(record::Run{});
  results.add(record::Setup{});
  for (std::size_t id = 0; id < times.size(); ++id) {
    results.add(record::Planned{id, times[id].first.benchmark, times[id].first.axes});
    results.show_in_section(id, "");
  }
  for (std::size_t launch = 0; launch < launches; ++launch) {
    record::Launch started;
    started.id = started.round = launch;
    results.add(started);
    for (std::size_t id = 0; id < times.size(); ++id) {
      record::Visit visit;
      visit.launch = launch;
      visit.case_id = id;
      visit.times_s = {times[id].second * ((launch + id) % 2 == 0 ? 1 + scatter : 1 - scatter)};
      results.add(visit);
    }
  }
  results.add(record::End{});
  return results;
}

inline Case pingpong_of(std::int64_t size) { return {"p2p.pingpong", {{"size", size}}}; }

}  // namespace hopmark
