#include "commands/scan/view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/units.hpp"
#include "commands/scan/heat_map.hpp"
#include "output/results.hpp"
#include "results/provenance.hpp"
#include "stats/median.hpp"

namespace hopmark {
namespace {

std::string cost_text(double cost, bool is_latency) {
  return is_latency ? format_time(cost) : format_rate(1 / cost);
}

std::string range_text(const std::vector<LinkTime>& links, bool is_latency) {
  std::vector<double> costs;
  costs.reserve(links.size());
  for (const LinkTime& link : links) costs.push_back(is_latency ? link.latency_s : link.byte_s);
  const auto [best, worst] = std::ranges::minmax(costs);
  return fmt::format("{} (best {}, worst {})", cost_text(median(std::move(costs)), is_latency),
                     cost_text(best, is_latency), cost_text(worst, is_latency));
}

Json suspect_object(const ScanResults& scan, const Suspect& suspect) {
  Words hosts;
  for (const std::size_t host : suspect.hosts) hosts.push_back(scan.header.hosts[host]);
  const bool is_slow = suspect.status == Status::ok;
  const Json measure = suspect.is_latency ? "latency" : "bandwidth";
  return {{"kind", suspect.kind()},
          {"hosts", hosts},
          {"ratio", is_slow ? figure_or_null(suspect.ratio()) : Json()},
          {"status", is_slow ? "slow" : to_string(suspect.status)},
          {"measure", is_slow ? measure : Json()},
          {"detail", complaint_of(suspect)}};
}

}  // namespace

std::string name_of(const ScanResults& scan, const Suspect& suspect) {
  const Words& hosts = scan.header.hosts;
  return suspect.kind() + " " + hosts[suspect.hosts.front()] +
         (suspect.hosts.size() > 1 ? " - " + hosts[suspect.hosts.back()] : "");
}

std::string complaint_of(const Suspect& suspect) {
  if (suspect.status != Status::ok) return to_string(suspect.status) + ": " + suspect.detail;
  return fmt::format(
      "its {}{} is {}, and comparable {}s have {} ({} times slower)",
      suspect.hosts.size() == 1 ? "best " : "", suspect.is_latency ? "latency" : "bandwidth",
      cost_text(suspect.cost, suspect.is_latency), suspect.kind(),
      cost_text(suspect.usual_cost, suspect.is_latency), format_figure(suspect.ratio()));
}

std::string complaint_of(const record::UnattributedFailure& failure) {
  return "a " + to_string(failure.status) + " " + failure.detail;
}

std::string verdict_of(const ScanResults& scan, const Network& network) {
  const std::string among = " among " + counted(scan.header.hosts.size(), "host.", "hosts.");
  std::string text =
      (network.suspects().empty() ? "No suspect"
                                  : counted(network.suspects().size(), "suspect", "suspects")) +
      among;
  if (network.unconfirmed() > 0) {
    text += fmt::format(" {} more looked slow, and could not be measured again alone.",
                        network.unconfirmed());
  }
  if (!scan.unattributed.empty()) {
    text += " But " + counted(scan.unattributed.size(), "launch", "launches") +
            " hung or crashed, and the failure did not recur.";
  }
  if (scan.header.hosts.size() == 2)
    text += " With two hosts, there is no other link to compare with.";
  return text;
}

std::string extent_of(const ScanResults& scan, const Network& network) {
  const std::size_t hosts = scan.header.hosts.size();
  const std::size_t all = hosts * (hosts - 1) / 2;
  const std::size_t measured = network.links().size();
  std::string text =
      fmt::format("{}{} ran ping-pongs of 8 B and {}{}, with checked data.",
                  measured < all ? fmt::format("{} of ", measured) : "",
                  counted(all, "link", "links"), format_bytes(scan.header.size),
                  scan.header.memory ? " in " + *scan.header.memory + " memory" : "");
  if (measured == 0) return text;
  return text + fmt::format(" The median latency is {}, and the median bandwidth {}.",
                            range_text(network.links(), true), range_text(network.links(), false));
}

namespace {

void print_scan_table(const Terminal& terminal, const Results& results, const Network& network) {
  constexpr std::size_t most_listed = 40;
  const ScanResults& scan = *results.scan();
  terminal.heading(verdict_of(scan, network));
  for (std::size_t shown = 0; const Suspect& suspect : network.suspects()) {
    if (shown++ == most_listed) {
      terminal.paragraph(fmt::format("  … and {} more; --format json lists all.",
                                     network.suspects().size() - most_listed));
      break;
    }
    terminal.warning(fmt::format("  {}: {}", name_of(scan, suspect), complaint_of(suspect)), 4);
  }
  for (const record::UnattributedFailure& failure : scan.unattributed)
    terminal.warning("  " + complaint_of(failure), 4);
  print_caveats(terminal, results);
  terminal.stream() << '\n';
  terminal.paragraph(provenance_of(results, 0).library() + ". " + extent_of(scan, network));
  for (const bool is_latency : {false, true}) print_heat_map(terminal, scan, network, is_latency);
}

void print_scan_data(std::ostream& out, Format format, const Results& results,
                     const Network& network) {
  const ScanResults& scan = *results.scan();
  const auto link_object = [&](HostPair pair, Json latency_s, Json bytes_per_s, Status status,
                               bool is_alone) -> Json {
    return {{"a", scan.header.hosts[pair.first]}, {"b", scan.header.hosts[pair.second]},
            {"latency_s", std::move(latency_s)},  {"bytes_per_s", std::move(bytes_per_s)},
            {"status", to_string(status)},        {"alone", is_alone}};
  };
  const auto each_link = [&](const auto& emit) {
    for (const LinkTime& link : network.links()) {
      emit(link_object(link.pair, round_to_digits(link.latency_s, 5),
                       round_to_digits(1 / link.byte_s, 5), Status::ok, link.times_alone > 0));
    }
    for (const auto& [pair, link] : scan.failures)
      emit(link_object(pair, Json(), Json(), link.status.value(), false));
  };
  const auto each_suspect = [&](const auto& emit) {
    for (const Suspect& suspect : network.suspects()) emit(suspect_object(scan, suspect));
  };
  Json header = run_header(results);
  for (const char* key : {"unmeasured", "floor"}) header.erase(key);
  header.update({{"hosts", scan.header.hosts},
                 {"rounds", scan.header.rounds},
                 {"size", scan.header.size},
                 {"memory", scan.header.memory.value_or("host")},
                 {"unconfirmed", network.unconfirmed()}});
  const auto each_unattributed = [&](const auto& emit) {
    for (const record::UnattributedFailure& failure : scan.unattributed)
      emit({{"status", to_string(failure.status)}, {"detail", failure.detail}});
  };
  print_data(out, format,
             {with_origin({"links", each_link}, format, results),
              {"suspects", each_suspect},
              {"mishaps", each_unattributed}},
             header);
  for (const record::UnattributedFailure& failure : scan.unattributed)
    print_note(complaint_of(failure));
  if (format != Format::csv) return;
  for (const Suspect& suspect : network.suspects())
    print_note(name_of(scan, suspect) + ": " + complaint_of(suspect));
}

}  // namespace

ExitStatus print_scan(const Terminal& terminal, Format format, const Results& results) {
  const Network network(*results.scan());
  if (format == Format::table) {
    print_scan_table(terminal, results, network);
  } else if (is_for_verdicts(format)) {
    print_verdicts(terminal.stream(), format, verdicts_of(results, network));
  } else if (format == Format::prometheus) {
    print_scan_metrics(terminal.stream(), results, network);
  } else {
    print_scan_data(terminal.stream(), format, results, network);
    for (const std::string& caveat : caveats(results)) print_note(caveat);
  }
  return network.is_sound() && results.is_complete() ? exit_ok : exit_finding;
}

}  // namespace hopmark
