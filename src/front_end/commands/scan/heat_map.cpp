#include "commands/scan/heat_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/units.hpp"

namespace hopmark {
namespace {

constexpr std::size_t most_cells = 32;
constexpr std::size_t longest_label = 24;

struct Shade {
  double below;  // times the best links' cost
  const char* mark;
};
constexpr std::array<Shade, 5> shades{
    {{1.2, "··"}, {1.5, "░░"}, {2.5, "▒▒"}, {5, "▓▓"}, {HUGE_VAL, "██"}}};

std::string label_of(const Words& hosts, std::size_t first, std::size_t block) {
  std::string label = printable(hosts[first]);
  std::ranges::replace(label, '\n', ' ');
  if (label.size() > longest_label)
    label = label.substr(0, std::min(label.find('.'), longest_label));
  return block > 1 ? label + "…" : label;
}

// 0 stands for no link, and infinity for one that failed.
std::string cell_text(const Terminal& terminal, double ratio) {
  if (ratio == 0) return "  ";
  const auto* shade =
      std::ranges::find_if(shades, [&](const Shade& each) { return ratio < each.below; });
  return shade == shades.end() ? terminal.alarming("XX") : shade->mark;
}

std::string ruler_text(std::size_t cells) {
  const std::size_t step = cells < 10 ? 1 : 4;
  std::string ruler;
  for (std::size_t column = 0; column < cells; column += step)
    ruler += fmt::format("{:<{}}", column + 1, 2 * step);
  return std::string(trim(ruler));
}

std::string key_text() {
  std::string key;
  for (const Shade& shade : shades) {
    key += fmt::format("  {} {}", shade.mark,
                       std::isinf(shade.below) ? "more" : fmt::format("below {}", shade.below));
  }
  return key;
}

}  // namespace

void print_heat_map(const Terminal& terminal, const ScanResults& scan, const Network& network,
                    bool is_latency) {
  if (network.links().empty()) return;
  const Words& hosts = scan.header.hosts;
  const std::size_t block = (hosts.size() + most_cells - 1) / most_cells;
  const std::size_t cells = (hosts.size() + block - 1) / block;
  std::vector<std::vector<double>> worst(cells, std::vector<double>(cells));
  const auto mark = [&](HostPair pair, double cost) {
    double& cell = worst[pair.first / block][pair.second / block];
    worst[pair.second / block][pair.first / block] = cell = std::max(cell, cost);
  };
  std::vector<double> costs;
  for (const LinkTime& link : network.links())
    mark(link.pair, costs.emplace_back(is_latency ? link.latency_s : link.byte_s));
  for (const auto& [pair, link] : scan.failures) mark(pair, HUGE_VAL);
  // The very best of many links is one that had luck.
  const auto good = costs.begin() + std::ssize(costs) / 50;
  std::nth_element(costs.begin(), good, costs.end());

  terminal.stream() << '\n';
  terminal.heading(fmt::format(
      "{}: slowdown factor against the best links' {}{}", is_latency ? "Latency" : "Bandwidth",
      is_latency ? format_time(*good) : format_rate(1 / *good),
      block > 1 ? fmt::format(", for the worst link between blocks of {} hosts", block) : ""));
  std::size_t width = 0;
  for (std::size_t row = 0; row < cells; ++row)
    width = std::max(width, text_width(label_of(hosts, row * block, block)));
  terminal.stream() << std::string(width + 6, ' ') << ruler_text(cells) << '\n';
  for (std::size_t row = 0; row < cells; ++row) {
    const std::string label = label_of(hosts, row * block, block);
    std::string line =
        fmt::format("  {}{} {:2} ", std::string(width - text_width(label), ' '), label, row + 1);
    for (const double cost : worst[row]) line += cell_text(terminal, cost / *good);
    terminal.stream() << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  }
  terminal.stream() << key_text() << (scan.failures.empty() ? "" : "  XX failed") << '\n';
}

}  // namespace hopmark
