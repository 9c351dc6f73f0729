#include "analysis/network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/outliers.hpp"

namespace hopmark {
namespace {

constexpr std::uint32_t times_to_confirm = 3;

std::vector<LinkTime> one_for_each_pair(const ScanResults& scan) {
  std::vector<LinkTime> links = scan.times;
  std::erase_if(links, [&](const LinkTime& link) { return scan.failures.contains(link.pair); });
  std::ranges::stable_sort(links, {}, &LinkTime::pair);
  std::size_t kept = 0;
  for (const LinkTime& next : links) {
    LinkTime* last = kept > 0 && links[kept - 1].pair == next.pair ? &links[kept - 1] : nullptr;
    if (last == nullptr) {
      links[kept++] = next;
    } else if (last->times_alone == 0) {
      *last = next;
    } else if (next.times_alone > 0) {
      // A fault is there every time, and noise is not.
      *last = {next.pair, std::min(last->latency_s, next.latency_s),
               std::min(last->byte_s, next.byte_s), last->times_alone + 1};
    }
  }
  links.resize(kept);
  return links;
}

// Its neighbours by name, which tend to share its switch, and some hosts far from it.
std::vector<std::size_t> partners_of(std::size_t host, std::size_t hosts) {
  std::set<std::size_t> partners;
  for (const std::size_t offset :
       {std::size_t{1}, hosts - 1, hosts / 3, hosts / 2, hosts - hosts / 3})
    partners.insert((host + offset) % hosts);
  partners.erase(host);
  return {partners.begin(), partners.end()};
}

// The links that show whether a candidate is slow, and those that show what is usual beside it.
std::set<HostPair> evidence_for(const Culprit& candidate, std::size_t hosts) {
  std::set<HostPair> pairs;
  const auto add = [&](std::size_t a, std::size_t b) {
    if (a != b) pairs.insert(pair_of(a, b));
  };
  for (const std::size_t host : candidate.hosts) {
    const std::vector<std::size_t> partners = partners_of(host, hosts);
    for (std::size_t index = 0; index < partners.size(); ++index) {
      add(host, partners[index]);
      if (candidate.hosts.size() == 1)
        add(partners[index], partners[(index + 1) % partners.size()]);
    }
    if (candidate.hosts.size() == 1) continue;
    const std::size_t other = candidate.hosts[0] + candidate.hosts[1] - host;
    for (const std::size_t offset : {std::size_t{0}, std::size_t{1}, hosts - 1})
      add(host, (other + offset) % hosts);
  }
  return pairs;
}

}  // namespace

std::vector<Culprit> failures_in(const ScanResults& scan) {
  const std::size_t hosts = scan.header.hosts.size();
  std::vector<std::set<std::size_t>> failed_with(hosts);
  for (const auto& [pair, link] : scan.failures) {
    failed_with[pair.first].insert(pair.second);
    failed_with[pair.second].insert(pair.first);
  }

  std::vector<Culprit> found;
  const std::size_t telling = std::clamp<std::size_t>(hosts - 1, 2, 3);
  while (true) {
    const auto worst = std::ranges::max_element(failed_with, {}, &std::set<std::size_t>::size);
    if (worst->size() < telling) break;
    const auto host = static_cast<std::size_t>(worst - failed_with.begin());
    const record::Link& first = scan.failures.at(pair_of(host, *worst->begin()));
    found.push_back({{host},
                     first.status.value(),
                     fmt::format("with {} hosts, such as {}: {}", worst->size(),
                                 scan.header.hosts[*worst->begin()], first.detail.value_or(""))});
    for (const std::size_t partner : std::exchange(*worst, {})) failed_with[partner].erase(host);
  }
  for (const auto& [pair, link] : scan.failures) {
    if (failed_with[pair.first].contains(pair.second))
      found.push_back({{pair.first, pair.second}, link.status.value(), link.detail.value_or("")});
  }
  return found;
}

Network::Network(const ScanResults& scan)
    : scan_(scan), links_(one_for_each_pair(scan)), suspects_(failures_in(scan)) {
  const std::size_t hosts = scan.header.hosts.size();
  weigh(find_outliers(links_, hosts, 1 + scan.header.threshold, scan.header.rounds + 1 < hosts));
}

std::uint32_t Network::times_alone(HostPair pair) const {
  const auto found = std::ranges::lower_bound(links_, pair, {}, &LinkTime::pair);
  return found != links_.end() && found->pair == pair ? found->times_alone : 0;
}

void Network::weigh(std::vector<Culprit> candidates) {
  std::set<std::size_t> failing_hosts;
  for (const Culprit& failure : suspects_) {
    if (failure.hosts.size() == 1) failing_hosts.insert(failure.hosts[0]);
  }
  const auto is_failing = [&](std::size_t host) { return failing_hosts.contains(host); };
  std::erase_if(candidates,
                [&](const Culprit& each) { return std::ranges::any_of(each.hosts, is_failing); });
  std::ranges::stable_sort(candidates, std::greater(), &Culprit::ratio);

  std::map<HostPair, std::uint32_t> lacking;
  for (Culprit& candidate : candidates) {
    const HostPair own = pair_of(candidate.hosts.front(), candidate.hosts.back());
    bool is_confirmed = true;
    if (candidate.hosts.size() == 2 && times_alone(own) == 0) {
      // Contention can make thousands of these, and one look clears each.
      lacking.try_emplace(own, 1);
      is_confirmed = false;
    } else {
      for (const HostPair& pair : evidence_for(candidate, scan_.header.hosts.size())) {
        if (times_alone(pair) >= times_to_confirm || scan_.failures.contains(pair) ||
            is_failing(pair.first) || is_failing(pair.second))
          continue;
        lacking[pair] = times_to_confirm - times_alone(pair);
        is_confirmed = false;
      }
    }
    if (is_confirmed) suspects_.push_back(std::move(candidate));
    if (!is_confirmed) ++unconfirmed_;
  }
  // In turn, so that a bad moment is not one link's alone.
  for (std::uint32_t pass = 0; pass < times_to_confirm; ++pass) {
    for (const auto& [pair, times] : lacking) {
      if (times > pass) wanted_.push_back(pair);
    }
  }
}

}  // namespace hopmark
