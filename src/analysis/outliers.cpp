#include "analysis/outliers.hpp"

#include <algorithm>
#include <cmath>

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

  std::vector<Culprit> find() {
    for (const Cost cost : {bandwidth, latency}) find_hosts(cost);
    find_links();
    return found_;
  }

 private:
  // The costs of a host's links, other than those to `excluded` hosts and beyond a latency.
  [[nodiscard]] std::vector<double> row(std::size_t host, Cost cost,
                                        const std::vector<bool>& excluded,
                                        double farthest_s = HUGE_VAL) const {
    std::vector<double> costs;
    for (const LinkTime* link : rows_[host]) {
      if (!excluded[link->pair.first + link->pair.second - host] && link->latency_s <= farthest_s)
        costs.push_back(link->*cost);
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

  void find_links() {
    struct Usual {
      double latency_s;
      double byte_s;
      double near_byte_s;  // under its own switch, where that can be told
    };
    std::vector<Usual> usuals;
    for (std::size_t host = 0; host < rows_.size(); ++host) {
      const double latency_s = usual_of(row(host, latency, is_slow_));
      const bool has_tiers = latency_s > same_tier * same_tier * best_latencies_[host];
      usuals.push_back(
          {latency_s, usual_of(row(host, bandwidth, is_slow_)),
           has_tiers ? usual_of(row(host, bandwidth, is_slow_, same_tier * best_latencies_[host]))
                     : NAN});
    }
    for (const LinkTime& link : links_) {
      const auto [a, b] = link.pair;
      if (is_slow_[a] || is_slow_[b]) continue;
      const bool is_near =
          link.latency_s <= same_tier * std::min(best_latencies_[a], best_latencies_[b]) &&
          !std::isnan(usuals[a].near_byte_s + usuals[b].near_byte_s);
      const double byte_s = is_near ? std::max(usuals[a].near_byte_s, usuals[b].near_byte_s)
                                    : std::fmax(usuals[a].byte_s, usuals[b].byte_s);
      const double latency_s = std::fmax(usuals[a].latency_s, usuals[b].latency_s);
      if (link.byte_s > factor_ * byte_s) {
        found_.push_back({.hosts = {a, b}, .cost = link.byte_s, .usual_cost = byte_s});
      } else if (link.latency_s > factor_ * latency_s) {
        found_.push_back(
            {.hosts = {a, b}, .is_latency = true, .cost = link.latency_s, .usual_cost = latency_s});
      }
    }
  }

  const std::vector<LinkTime>& links_;
  std::vector<std::vector<const LinkTime*>> rows_;  // by host
  std::vector<bool> is_slow_;
  std::vector<double> best_latencies_;
  double factor_;
  bool is_sample_;
  std::vector<Culprit> found_;
};

}  // namespace

std::vector<Culprit> find_outliers(const std::vector<LinkTime>& links, std::size_t hosts,
                                   double factor, bool is_sample) {
  return Finder(links, hosts, factor, is_sample).find();
}

}  // namespace hopmark
