#include "commands/profile/view.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <span>
#include "base/units.hpp"
#include "output/data_table.hpp"
#include "output/results.hpp"
#include "output/text_table.hpp"
#include "results/provenance.hpp"

namespace hopmark {
namespace {

std::string percent_of(double part, double whole) {
  return fmt::format("{:.1f}%", whole > 0 ? 100 * part / whole : 0);
}

double jobs_s(const record::Profile& header) {
  return header.jobs_s.value_or(header.run_s / header.processes);
}

std::string amount_of(std::int64_t bytes) {
  return bytes > 0 ? format_memory(static_cast<double>(bytes)) : "";
}

void print_rows(const Terminal& terminal, const std::vector<Words>& table) {
  std::vector<Row> rows;
  for (const Words& line : table) {
    Row& row = rows.emplace_back();
    for (const std::string& text : line) row.push_back({printable(text)});
  }
  print_table(terminal, rows);
}

void print_profile_table(const Terminal& terminal, const Results& results) {
  constexpr std::size_t most_calls = 20;
  constexpr std::size_t most_pairs = 5;
  const ProfileResults& profile = *results.profile();
  terminal.heading(join_command(profile.header.command));
  if (!results.variants.empty()) terminal.paragraph(provenance_of(results, 0).library());
  terminal.paragraph(overview_of(profile));
  if (!profile.calls.empty()) {
    terminal.stream() << '\n';
    terminal.heading("Where the time in MPI goes, summed over the ranks");
    print_rows(terminal, call_table(profile, most_calls));
    terminal.paragraph("A call's time includes waiting for ranks that come late.");
  }
  if (!profile.traffic.empty()) {
    terminal.stream() << '\n';
    terminal.heading(fmt::format("Who sends to whom: the busiest of {}",
                                 counted(profile.traffic.size(), "pair", "pairs")));
    print_rows(terminal, traffic_table(profile, most_pairs));
  }
  print_caveats(terminal, results);
}

}  // namespace

std::string overview_of(const ProfileResults& profile) {
  const record::Profile& header = profile.header;
  const int jobs = header.jobs.value_or(1);
  const std::string ranks = counted(static_cast<std::size_t>(header.ranks), "rank", "ranks");
  const bool has_one_size = header.processes == std::int64_t{jobs} * header.ranks;
  return fmt::format(
      "The application ran for {} {}, and spent {} of that in MPI.{}", format_time(jobs_s(header)),
      jobs > 1 ? fmt::format("in {} jobs of {}{}", jobs, has_one_size ? "" : "up to ", ranks)
               : "on " + ranks,
      percent_of(profile.time_s(), header.run_s),
      header.status.value_or(0) != 0 ? fmt::format(" It ended with status {}.", *header.status)
                                     : "");
}

std::vector<record::Calls> calls_by_time(const ProfileResults& profile) {
  std::vector<record::Calls> calls = profile.calls;
  std::ranges::stable_sort(calls, std::greater(), &record::Calls::time_s);
  return calls;
}

std::int64_t mean_size(const record::Calls& calls) {
  return std::llround(static_cast<double>(calls.sizes) / static_cast<double>(calls.count));
}

std::vector<Words> call_table(const ProfileResults& profile, std::size_t most) {
  const std::vector<record::Calls> calls = calls_by_time(profile);
  const double total_s = profile.time_s();
  std::vector<Words> table{
      {"call", "mean size", "ranks", "calls", "bytes", "time", "each", "share"}};
  const std::size_t shown = calls.size() > most ? most - 1 : calls.size();
  for (const record::Calls& each : std::span(calls).first(shown)) {
    table.push_back({each.call, amount_of(mean_size(each)),
                     each.ranks > 0 ? std::to_string(each.ranks) : "", std::to_string(each.count),
                     amount_of(each.bytes), format_time(each.time_s),
                     format_time(each.time_s / static_cast<double>(each.count)),
                     percent_of(each.time_s, total_s)});
  }
  double rest_s = 0;
  for (const record::Calls& each : std::span(calls).subspan(shown)) rest_s += each.time_s;
  if (shown < calls.size()) {
    table.push_back({fmt::format("{} more", calls.size() - shown), "", "", "", "",
                     format_time(rest_s), "", percent_of(rest_s, total_s)});
  }
  return table;
}

std::vector<Words> traffic_table(const ProfileResults& profile, std::size_t most) {
  std::vector<record::Traffic> busiest(std::min(most, profile.traffic.size()));
  std::ranges::partial_sort_copy(
      profile.traffic, busiest, [](const record::Traffic& a, const record::Traffic& b) {
        return std::tuple(-a.bytes, a.from, a.to) < std::tuple(-b.bytes, b.from, b.to);
      });
  std::vector<Words> table{{"from", "to", "messages", "bytes"}};
  for (const auto& [from, to, count, bytes] : busiest) {
    table.push_back(
        {std::to_string(from), std::to_string(to), std::to_string(count), amount_of(bytes)});
  }
  return table;
}

void print_profile(const Terminal& terminal, Format format, const Results& results) {
  if (format == Format::table) return print_profile_table(terminal, results);
  const ProfileResults& profile = *results.profile();
  const auto each_call = [&](const auto& emit) {
    for (const record::Calls& each : calls_by_time(profile)) {
      emit({{"call", each.call},
            {"size", mean_size(each)},
            {"count", each.count},
            {"time_s", figure_or_null(each.time_s)},
            {"bytes", each.bytes},
            {"size_class", each.size_class},
            {"ranks", each.ranks > 0 ? Json(each.ranks) : Json()}});
    }
  };
  const auto each_pair = [&](const auto& emit) {
    for (const auto& [from, to, count, bytes] : profile.traffic)
      emit({{"from", from}, {"to", to}, {"count", count}, {"bytes", bytes}});
  };
  print_data(terminal.stream(), format, {{"calls", each_call}, {"traffic", each_pair}},
             {{"complete", results.is_complete()},
              {"started", results.run->started},
              {"command", profile.header.command},
              {"status", or_null(profile.header.status)},
              {"ranks", profile.header.ranks},
              {"run_s", figure_or_null(profile.header.run_s)},
              {"jobs", or_null(profile.header.jobs)},
              {"jobs_s", figure_or_null(jobs_s(profile.header))},
              {"time_s", figure_or_null(profile.time_s())}});
  for (const std::string& caveat : caveats(results)) print_note(caveat);
}

}  // namespace hopmark
