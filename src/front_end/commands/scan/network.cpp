#include "commands/scan/network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "commands/scan/outliers.hpp"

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
std::set<HostPair> evidence_for(const Suspect& candidate, std::size_t hosts) {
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

const LinkTime* find_link(const std::vector<LinkTime>& links, HostPair pair) {
  const auto found = std::ranges::lower_bound(links, pair, {}, &LinkTime::pair);
  return found != links.end() && found->pair == pair ? &*found : nullptr;
}

std::vector<Suspect> failures_in(const ScanResults& scan) {
  if (scan.failures.empty()) return {};
  const Words& hosts = scan.header.hosts;
  std::vector<std::vector<std::size_t>> failed_with(hosts.size());
  for (const auto& [pair, link] : scan.failures) {
    failed_with[pair.first].push_back(pair.second);
    failed_with[pair.second].push_back(pair.first);
  }
  std::vector<std::size_t> successes(hosts.size());
  for (const LinkTime& link : scan.times) {
    ++successes[link.pair.first];
    ++successes[link.pair.second];
  }
  const auto mostly_works = [&](std::size_t host) {
    return successes[host] >= failed_with[host].size();
  };

  // A sound host may happen to meet several bad ones, so it takes sound witnesses, or many.
  constexpr std::size_t many = 8;
  const std::ptrdiff_t telling = std::clamp<std::ptrdiff_t>(std::ssize(hosts) - 1, 2, 3);
  std::vector<Suspect> found;
  std::vector<bool> is_bad(hosts.size());
  for (std::size_t host = 0; host < hosts.size(); ++host) {
    const std::vector<std::size_t>& partners = failed_with[host];
    is_bad[host] = std::ranges::count_if(partners, mostly_works) >= telling ||
                   (partners.size() >= many && !mostly_works(host));
    if (!is_bad[host]) continue;
    const record::Link& first = scan.failures.at(pair_of(host, partners.front()));
    found.push_back({{host},
                     first.status.value(),
                     fmt::format("with {} hosts, such as {}: {}", partners.size(),
                                 hosts[partners.front()], first.detail.value_or(""))});
  }
  for (const auto& [pair, link] : scan.failures) {
    if (!is_bad[pair.first] && !is_bad[pair.second])
      found.push_back({{pair.first, pair.second}, link.status.value(), link.detail.value_or("")});
  }
  return found;
}

std::map<std::size_t, Status> failing_hosts(const ScanResults& scan) {
  std::map<std::size_t, Status> hosts;
  for (const Suspect& failure : failures_in(scan)) {
    if (failure.hosts.size() == 1) hosts[failure.hosts[0]] = failure.status;
  }
  return hosts;
}

Network::Network(const ScanResults& scan)
    : scan_(scan),
      links_(one_for_each_pair(scan)),
      suspects_(failures_in(scan)),
      is_out_(scan.present()) {
  is_out_.resize(scan.header.hosts.size(), true);
  for (const auto& [host, status] : failing_hosts(scan)) is_out_[host] = true;
  follow_up_failures();
  weigh(find_outliers(links_, is_out_.size(), 1 + scan.header.threshold,
                      scan.header.rounds + 1 < scan.present()));
}

bool Network::can_measure(HostPair pair) const {
  return !is_out_[pair.first] && !is_out_[pair.second] && !scan_.failures.contains(pair);
}

std::uint32_t Network::times_alone(HostPair pair) const {
  const LinkTime* link = find_link(links_, pair);
  return link == nullptr ? 0 : link->times_alone;
}

// A sample may have too few links to tell whether it is a host that fails.
void Network::follow_up_failures() {
  std::set<HostPair> pairs;
  for (const Suspect& failure : suspects_) {
    for (const HostPair& pair : failure.hosts.size() == 2 ? evidence_for(failure, scan_.present())
                                                          : std::set<HostPair>()) {
      if (can_measure(pair) && find_link(links_, pair) == nullptr) pairs.insert(pair);
    }
  }
  wanted_.assign(pairs.begin(), pairs.end());
}

void Network::weigh(std::vector<Suspect> candidates) {
  std::erase_if(candidates, [&](const Suspect& each) {
    return is_out_[each.hosts.front()] || is_out_[each.hosts.back()];
  });
  std::ranges::stable_sort(candidates, std::greater(), &Suspect::ratio);

  std::map<HostPair, std::uint32_t> lacking;
  for (Suspect& candidate : candidates) {
    const HostPair own = pair_of(candidate.hosts.front(), candidate.hosts.back());
    bool is_confirmed = true;
    if (candidate.hosts.size() == 2 && times_alone(own) == 0) {
      // Contention can make thousands of these, and one look clears each.
      lacking.try_emplace(own, 1);
      is_confirmed = false;
    } else {
      for (const HostPair& pair : evidence_for(candidate, scan_.present())) {
        if (times_alone(pair) >= times_to_confirm || !can_measure(pair)) continue;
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
