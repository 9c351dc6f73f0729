#include "commands/scan/outliers.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace hopmark {
namespace {

using Cost = float LinkTime::*;
constexpr Cost latency = &LinkTime::latency_s;
constexpr Cost bandwidth = &LinkTime::byte_s;
// Latencies this close to a host's best are of its own switch.
constexpr double same_tier = 1.25;
// A host that is alone under its switch is three switches from all others, where they are one.
constexpr double lone_host_latency = 3.2;

// NaN for no values.
double quantile(std::vector<double> values, double share) {
  if (values.empty()) return NAN;
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

class Finder {
 public:
  Finder(const std::vector<LinkTime>& links, std::size_t hosts, double factor, bool is_sample)
      : links_(links), rows_(hosts), is_slow_(hosts), factor_(factor), is_sample_(is_sample) {
    for (const LinkTime& link : links) {
      rows_[link.pair.first].push_back(&link);
      rows_[link.pair.second].push_back(&link);
    }
    best_latencies_ = bests(latency);
  }

  std::vector<Suspect> find() {
    for (const Cost cost : {bandwidth, latency}) find_hosts(cost);
    std::set<HostPair> named;
    for (const Cost cost : {bandwidth, latency}) find_links(cost, named);
    return found_;
  }

 private:
  // The costs of a host's links, other than those to `excluded` hosts.
  [[nodiscard]] std::vector<double> row(std::size_t host, Cost cost,
                                        const std::vector<bool>& excluded) const {
    std::vector<double> costs;
    for (const LinkTime* link : rows_[host]) {
      if (!excluded[link->pair.first + link->pair.second - host]) costs.push_back(link->*cost);
    }
    return costs;
  }

  [[nodiscard]] std::vector<double> bests(Cost cost) const {
    const std::vector<bool> none(rows_.size());
    std::vector<double> all;
    for (std::size_t host = 0; host < rows_.size(); ++host)
      all.push_back(quantile(row(host, cost, none), 0));
    return all;
  }

  static double typical(std::vector<double> values) {
    std::erase_if(values, [](double value) { return std::isnan(value); });
    return quantile(std::move(values), 0.5);
  }

  // A slow host has no quick link. Nor has a healthy one that is far from all others, but then its
  // links are like the far links of the rest.
  void find_hosts(Cost cost) {
    const std::vector<double> best = bests(cost);
    const double near = typical(best);
    const double near_latency_s = typical(best_latencies_);
    std::vector<bool> is_odd = is_slow_;
    for (std::size_t host = 0; host < rows_.size(); ++host)
      is_odd[host] = is_odd[host] || best[host] > factor_ * near;
    std::vector<double> fars;
    for (std::size_t host = 0; host < rows_.size(); ++host) {
      if (is_odd[host]) continue;
      const std::vector<double> costs = row(host, cost, is_odd);
      fars.push_back(quantile(costs, costs.size() < 10 ? 1 : 0.9));
    }
    const double far = typical(fars);

    for (std::size_t host = 0; host < rows_.size(); ++host) {
      if (!is_odd[host] || is_slow_[host]) continue;
      const bool has_neighbour =
          cost == bandwidth && best_latencies_[host] <= same_tier * near_latency_s;
      const double usual = has_neighbour ? near : std::fmax(near, far);
      if (best[host] <= factor_ * usual ||
          (cost == latency && best[host] <= lone_host_latency * near))
        continue;
      is_slow_[host] = true;
      found_.push_back({.hosts = {host},
                        .is_latency = cost == latency,
                        .cost = best[host],
                        .usual_cost = usual});
    }
  }

  // In a tree of switches, one end of any link has at least half of its other links as far or
  // farther. A sample may be less even.
  [[nodiscard]] double usual_of(const std::vector<double>& costs) const {
    if (costs.size() < 2) return NAN;
    // The link in question is itself the largest, or else no suspect.
    const auto others = static_cast<double>(costs.size() - 1);
    return quantile(costs, (std::floor((is_sample_ ? 0.9 : 0.5) * others) + 0.5) / others);
  }

  // No tree has a way round a link that is quicker than the link. This tries that by the best
  // partner of one end, and gives NaN where it was not measured, or not alike.
  [[nodiscard]] double detour(const LinkTime& link, const LinkTime& first_leg, Cost cost) const {
    const auto [a, b] = link.pair;
    const auto [c, d] = first_leg.pair;
    const bool starts_at_a = c == a || d == a;
    const std::size_t via = c + d - (starts_at_a ? a : b);
    const LinkTime* second_leg = find_link(links_, pair_of(via, starts_at_a ? b : a));
    if (second_leg == nullptr || (link.times_alone == 0 && second_leg->times_alone > 0)) return NAN;
    return cost == latency ? first_leg.*cost + second_leg->*cost
                           : std::max(first_leg.*cost, second_leg->*cost);
  }

  void find_links(Cost cost, std::set<HostPair>& named) {
    std::vector<double> usuals;
    std::vector<const LinkTime*> best_links;
    for (std::size_t host = 0; host < rows_.size(); ++host) {
      usuals.push_back(usual_of(row(host, cost, is_slow_)));
      best_links.push_back(rows_[host].empty() ? nullptr : std::ranges::min(rows_[host], {}, cost));
    }
    for (const LinkTime& link : links_) {
      const auto [a, b] = link.pair;
      if (is_slow_[a] || is_slow_[b]) continue;
      double usual = std::fmax(usuals[a], usuals[b]);
      for (const LinkTime* first_leg : {best_links[a], best_links[b]}) {
        if (link.*cost > factor_ * (first_leg->*cost) && !(link.*cost > factor_ * usual))
          usual = std::fmin(usual, detour(link, *first_leg, cost));
      }
      if (link.*cost > factor_ * usual && named.insert(link.pair).second) {
        found_.push_back({.hosts = {a, b},
                          .is_latency = cost == latency,
                          .cost = link.*cost,
                          .usual_cost = usual});
      }
    }
  }

  const std::vector<LinkTime>& links_;
  std::vector<std::vector<const LinkTime*>> rows_;  // by host
  std::vector<bool> is_slow_;
  std::vector<double> best_latencies_;
  double factor_;
  bool is_sample_;
  std::vector<Suspect> found_;
};

}  // namespace

std::vector<Suspect> find_outliers(const std::vector<LinkTime>& links, std::size_t hosts,
                                   double factor, bool is_sample) {
  return Finder(links, hosts, factor, is_sample).find();
}

}  // namespace hopmark
