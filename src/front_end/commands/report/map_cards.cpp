#include <fmt/format.h>

#include "base/units.hpp"
#include "commands/report/cards.hpp"
#include "commands/scan/view.hpp"
#include "output/layout.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

// The links of suspects first, and then the others, the slowest first.
std::vector<Words> link_table(const ScanResults& scan, const Network& network, std::size_t most) {
  const auto name = [&](HostPair pair) {
    return scan.header.hosts[pair.first] + " - " + scan.header.hosts[pair.second];
  };
  std::set<HostPair> suspected;
  for (const Suspect& suspect : network.suspects())
    suspected.insert(pair_of(suspect.hosts.front(), suspect.hosts.back()));
  const auto is_suspect = [&](const LinkTime& link) {
    const auto [a, b] = link.pair;
    return suspected.contains({a, b}) || suspected.contains({a, a}) || suspected.contains({b, b});
  };
  std::vector<Words> table{{"link", "bandwidth", "latency", "status"}};
  for (const auto& [pair, link] : scan.failures)
    table.push_back({name(pair), "", "", to_string(link.status.value())});
  std::vector<LinkTime> links(std::min(most, network.links().size()));
  std::ranges::partial_sort_copy(network.links(), links, [&](const LinkTime& a, const LinkTime& b) {
    return std::pair(is_suspect(a), a.byte_s) > std::pair(is_suspect(b), b.byte_s);
  });
  for (const LinkTime& link : links) {
    table.push_back({name(link.pair), format_rate(1 / link.byte_s), format_time(link.latency_s),
                     is_suspect(link) ? "suspect" : "ok"});
  }
  table.resize(std::min(table.size(), 1 + most));
  return table;
}

}  // namespace

std::vector<Card> scan_cards(const Collection& collection) {
  // All pairs of 4,096 hosts make a page of 200 MB, and browsers take little more.
  constexpr std::size_t most_links = 8'400'000;
  constexpr std::size_t most_rows = 500;
  std::vector<Card> cards;
  for (const Collection::Source& source : collection.sources) {
    if (!source.network) continue;
    const ScanResults& scan = *source.results.scan();
    const Network& network = *source.network;
    if (network.links().size() > most_links) {
      throw UserError(
          fmt::format("{} has more links than the {} that a page can hold. Use 'hopmark show', or "
                      "scan with --sample.",
                      source.name, most_links));
    }
    // For each link: how far on from the last it lies in the matrix, its ns and its MB/s.
    Json links = Json::array();
    std::size_t last = 0;
    for (const LinkTime& link : network.links()) {
      const std::size_t place = link.pair.first * scan.header.hosts.size() + link.pair.second;
      links.push_back(place - std::exchange(last, place));
      links.push_back(round_to_digits(1e9 * link.latency_s, 4));
      links.push_back(round_to_digits(1e-6 / link.byte_s, 4));
    }
    Json failures = Json::array();
    for (const auto& [pair, link] : scan.failures)
      failures.push_back({pair.first, pair.second, to_string(link.status.value())});
    Json suspects = Json::array();
    for (const Suspect& suspect : network.suspects())
      suspects.push_back({{"hosts", suspect.hosts}, {"name", name_of(scan, suspect)}});
    cards.push_back({"Links between hosts",
                     counted(scan.header.hosts.size(), "host", "hosts") +
                         (collection.sources.size() > 1 ? ", " + source.name : ""),
                     fmt::format("Darker is slower, and red is a fault. The table lists up to {} "
                                 "links, the worst first.",
                                 most_rows),
                     {{"kind", "matrix"},
                      {"library", provenance_of(source.results, 0).library()},
                      {"hosts", scan.header.hosts},
                      {"size", scan.header.size},
                      {"links", std::move(links)},
                      {"failures", std::move(failures)},
                      {"suspects", std::move(suspects)}},
                     link_table(scan, network, most_rows)});
  }
  return cards;
}

std::vector<Card> heat_cards(const Collection& collection) {
  const Results& all = collection.merged;
  std::map<std::pair<std::string, std::size_t>, Card> maps;
  for (CaseId id = 0; id < all.cases.size(); ++id) {
    const Case& which = all.cases[id];
    for (std::size_t side = 0; side < collection.sides.size() && which.benchmark == "rma.many";
         ++side) {
      const Summary summary = summarize(all.variants[side].cases[id]);
      if (!summary.time_s || !summary.issue_share) continue;
      const std::int64_t size = which.number_or(axis::size, 0);
      const auto count = std::max<std::int64_t>(1, which.number_or(axis::count, 1));
      const double each_s = *summary.time_s / static_cast<double>(count);
      const double issue_s = each_s * *summary.issue_share;
      const std::string name = short_name(which.without(axis::size).without(axis::count));
      const Card empty{which.benchmark,
                       name + " by size and count" +
                           (collection.sides.size() > 1 ? ", " + collection.sides[side].label : ""),
                       "The time of each operation. Where it grows with the count, the library "
                       "scales badly. All these maps share one scale.",
                       {{"kind", "heat"}, {"side", side}},
                       {{"operations", "issue", "sync"}}};
      Card& card = maps.try_emplace({name, side}, empty).first->second;
      card.plot["cells"].push_back({{"size", size},
                                    {"count", count},
                                    {"issue", figure_or_null(issue_s)},
                                    {"sync", figure_or_null(each_s - issue_s)}});
      card.table.push_back({fmt::format("{} × {}", count, format_bytes(size)), format_time(issue_s),
                            format_time(each_s - issue_s)});
    }
  }
  std::vector<Card> cards;
  for (auto& [key, card] : maps) {
    if (card.plot["cells"].size() > 1) cards.push_back(std::move(card));
  }
  return cards;
}

}  // namespace hopmark
