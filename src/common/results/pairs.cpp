#include "results/pairs.hpp"

#include <cmath>
#include <map>

#include "stats/difference.hpp"

namespace hopmark {
namespace {

// Both sides visit a case once in each pass, for as many passes as they take part in.
Pair pair_of_turns(const LaunchTime& before, const LaunchTime& after) {
  std::vector<double> logs(std::min(before.visits.size(), after.visits.size()));
  double before_s = 0;
  double after_s = 0;
  for (std::size_t pass = 0; pass < logs.size(); ++pass) {
    before_s += before.visits[pass].time_s;
    after_s += after.visits[pass].time_s;
    logs[pass] = std::log(after.visits[pass].time_s / before.visits[pass].time_s);
  }
  return {before, after, after_s / before_s, std::exp(midmean(std::move(logs))), true};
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
    const double ratio = time.time_s / other.time_s;
    pairs.push_back(took_turns ? pair_of_turns(other, time)
                               : Pair{other, time, ratio, ratio, false});
  }
  return pairs;
}

}  // namespace hopmark
