#include "output/text_plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace hopmark {
namespace {

std::string bar(double columns) {
  constexpr std::array ends{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const auto eighths = static_cast<std::size_t>(std::max(1L, std::lround(8 * columns)));
  std::string text;
  for (std::size_t full = 0; full < eighths / 8; ++full) text += "█";
  return text + ends.at(eighths % 8);
}

}  // namespace

bool TextPlot::is_empty() const {
  return std::ranges::all_of(values, [](const auto& row) {
    return std::ranges::none_of(row, [](double value) { return value > 0; });
  });
}

Words TextPlot::lines(std::size_t width) const {
  double least = HUGE_VAL;
  double most = 0;
  for (const auto& row : values) {
    for (const double value : row) {
      least = std::fmin(least, value);
      most = std::fmax(most, value);
    }
  }
  // A span of at least a factor of 10 keeps noise from looking like a trend.
  const double origin = std::min(least / 1.5, most / 10);
  const auto share_of = [&](double value) {
    return is_logarithmic ? std::log(value / origin) / std::log(most / origin) : value / most;
  };

  Words lines{title};
  for (const auto& row : values) {
    std::string line(row.size() > 1 ? width : 0, ' ');
    for (std::size_t series = 0; series < row.size(); ++series) {
      if (std::isnan(row[series])) continue;
      if (row.size() == 1) {
        line = bar(share_of(row[series]) * static_cast<double>(width));
        continue;
      }
      char& mark = line[static_cast<std::size_t>(
          std::lround(share_of(row[series]) * static_cast<double>(width - 1)))];
      mark = mark == ' ' ? static_cast<char>('1' + series) : '*';
    }
    lines.push_back(line);
  }
  for (std::string& line : lines) line.append(width - std::min(width, text_width(line)), ' ');
  return lines;
}

}  // namespace hopmark
