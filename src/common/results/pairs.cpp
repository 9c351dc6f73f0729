#include "results/pairs.hpp"

#include <cmath>
#include <map>

#include "stats/difference.hpp"

namespace hopmark {
namespace {

// Both sides visit a case once in each pass, for as many passes as they take part in.
double typical_log_ratio(std::span<const VisitTime> before, std::span<const VisitTime> after) {
  std::vector<double> logs(std::min(before.size(), after.size()));
  for (std::size_t pass = 0; pass < logs.size(); ++pass)
    logs[pass] = std::log(after[pass].time_s / before[pass].time_s);
  return midmean(std::move(logs));
}

}  // namespace

std::vector<Pair> pairs_of(const Results& results, const Measurements& before,
                           const Measurements& after) {
  const auto occasion_of = [&](const LaunchTime& time) {
    const record::Launch& launch = results.launches[time.launch];
    return std::pair(launch.round, launch.group);
  };
  std::map<std::pair<std::size_t, std::optional<std::size_t>>, LaunchTime> partners;
  for (const LaunchTime& time : launch_times(before))
    partners.insert_or_assign(occasion_of(time), time);
  std::vector<Pair> pairs;
  for (const LaunchTime& time : launch_times(after)) {
    const auto partner = partners.extract(occasion_of(time));
    if (!partner) continue;
    const LaunchTime& other = partner.mapped();
    const bool took_turns = other.launch == time.launch || partner.key().second;
    pairs.push_back({other, time,
                     took_turns ? typical_log_ratio(other.visits, time.visits)
                                : std::log(time.time_s / other.time_s),
                     took_turns});
  }
  return pairs;
}

}  // namespace hopmark
