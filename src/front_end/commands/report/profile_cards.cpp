#include <fmt/format.h>
#include <map>
#include "base/units.hpp"
#include "commands/profile/view.hpp"
#include "commands/report/cards.hpp"
#include "output/data_table.hpp"

namespace hopmark {
namespace {

constexpr auto profile_section = "Application profile";

Card time_card(const ProfileResults& profile, const std::string& suffix,
               const std::string& library) {
  constexpr std::size_t most_rows = 500;
  Json calls = Json::array();
  const double total_s = profile.time_s();
  for (const record::Calls& each : calls_by_time(profile)) {
    calls.push_back({{"call", each.call},
                     {"size", mean_size(each)},
                     {"ranks", each.ranks},
                     {"count", each.count},
                     {"bytes", each.bytes},
                     {"time_s", figure_or_null(each.time_s)},
                     {"share", figure_or_null(total_s > 0 ? each.time_s / total_s : 0)}});
  }
  return {profile_section,
          "Where the time in MPI goes" + suffix,
          "Summed over the ranks. A call's time includes waiting for ranks that come late.",
          {{"kind", "calls"}, {"library", library}, {"calls", std::move(calls)}},
          call_table(profile, most_rows)};
}

Card traffic_card(const ProfileResults& profile, const std::string& suffix,
                  const std::string& library) {
  constexpr int most_blocks = 128;
  constexpr std::size_t most_rows = 100;
  const int block = (profile.header.ranks - 1) / most_blocks + 1;
  std::map<std::pair<int, int>, std::array<double, 2>> totals;
  for (const auto& [from, to, count, bytes] : profile.traffic) {
    auto& total = totals[{from / block * block, to / block * block}];
    total = {total[0] + static_cast<double>(count), total[1] + static_cast<double>(bytes)};
  }
  Json cells = Json::array();
  for (const auto& [pair, total] : totals) {
    cells.push_back(
        {{"from", pair.first}, {"to", pair.second}, {"count", total[0]}, {"bytes", total[1]}});
  }
  return {
      profile_section,
      "Who sends to whom" + suffix,
      fmt::format("Point-to-point and one-sided bytes{}. The table lists up to {} pairs, the "
                  "busiest first.",
                  block > 1 ? fmt::format(", between blocks of {} ranks", block) : "", most_rows),
      {{"kind", "traffic"},
       {"library", library},
       {"ranks", profile.header.ranks},
       {"block", block},
       {"pairs", std::move(cells)}},
      traffic_table(profile, most_rows)};
}

}  // namespace

std::vector<Card> profile_cards(const Collection& collection) {
  std::vector<Card> cards;
  for (const Collection::Source& source : collection.sources) {
    const ProfileResults* profile = source.results.profile();
    if (profile == nullptr || profile->calls.empty() || source.results.variants.empty()) continue;
    const std::string suffix = collection.sources.size() > 1 ? ", " + source.name : "";
    const std::string library = provenance_of(source.results, 0).library();
    cards.push_back(time_card(*profile, suffix, library));
    if (!profile->traffic.empty()) cards.push_back(traffic_card(*profile, suffix, library));
  }
  return cards;
}

}  // namespace hopmark
