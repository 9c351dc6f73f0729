// A scan as JUnit XML, Markdown and metrics.

#include <array>
#include <set>

#include "commands/scan/view.hpp"
#include "formats/metrics.hpp"
#include "formats/results.hpp"
#include "results/provenance.hpp"
#include "stats/median.hpp"

namespace hopmark {

// A test for each host, and for each suspect link.
Verdicts verdicts_of(const Results& results, const Network& network) {
  const ScanResults& scan = *results.scan();
  Verdicts verdicts = verdicts_for("scan", results);
  verdicts.headlines = {verdict_of(scan, network)};
  verdicts.remarks.push_back(provenance_of(results, 0).library() + ". " + extent_of(scan, network));
  verdicts.header = {"suspect", "finding"};
  std::set<std::size_t> suspected;
  for (const Suspect& suspect : network.suspects()) {
    if (suspect.hosts.size() == 1) suspected.insert(suspect.hosts.front());
    verdicts.tests.push_back(
        {"scan", name_of(scan, suspect), Verdicts::Test::Outcome::failed, complaint_of(suspect)});
    verdicts.notable_rows.push_back({name_of(scan, suspect), complaint_of(suspect)});
  }
  for (std::size_t host = 0; host < scan.header.hosts.size(); ++host) {
    if (!suspected.contains(host))
      verdicts.tests.push_back({"scan", "host " + scan.header.hosts[host]});
  }
  Words problems;
  for (const record::UnattributedFailure& failure : scan.unattributed)
    problems.push_back("There was " + complaint_of(failure));
  if (network.unconfirmed() > 0)
    problems.emplace_back("Some links looked slow, and could not be measured again alone.");
  verdicts.add_problems("all is accounted for", problems);
  return verdicts;
}

// A series for each link of a large cluster would be too many, so there it is the hosts' medians.
void print_scan_metrics(std::ostream& out, const Results& results, const Network& network) {
  constexpr std::size_t most_links = 2016;  // all those of 64 hosts
  const Words& hosts = results.scan()->header.hosts;
  Metrics metrics(results);
  std::vector<std::array<std::vector<double>, 2>> by_host(hosts.size());
  for (const LinkTime& link : network.links()) {
    for (const std::size_t host : {link.pair.first, link.pair.second}) {
      by_host[host][0].push_back(link.latency_s);
      by_host[host][1].push_back(1 / link.byte_s);
    }
    if (network.links().size() > most_links) continue;
    const Metrics::Labels ends{{"a", hosts[link.pair.first]}, {"b", hosts[link.pair.second]}};
    metrics.add("link_latency_seconds", "The latency between two hosts.", ends, link.latency_s);
    metrics.add("link_bandwidth_bytes_per_second", "The bandwidth between two hosts.", ends,
                1 / link.byte_s);
  }
  for (std::size_t host = 0; host < hosts.size(); ++host) {
    if (by_host[host][0].empty()) continue;
    metrics.add("host_latency_seconds", "The median latency of a host's links.",
                {{"host", hosts[host]}}, median(by_host[host][0]));
    metrics.add("host_bandwidth_bytes_per_second", "The median bandwidth of a host's links.",
                {{"host", hosts[host]}}, median(by_host[host][1]));
  }
  metrics.add("scan_suspects", "How many hosts and links are slow or have failed.", {},
              static_cast<double>(network.suspects().size()));
  std::set<std::string> named;
  for (const Suspect& suspect : network.suspects()) {
    if (!named.insert(name_of(*results.scan(), suspect)).second) continue;
    metrics.add("scan_suspect", "1 for each of them.",
                {{"kind", suspect.kind()},
                 {"a", hosts[suspect.hosts.front()]},
                 {"b", suspect.hosts.size() > 1 ? hosts[suspect.hosts.back()] : ""}},
                1);
  }
  metrics.print(out);
}

}  // namespace hopmark
