#include "output/text_table.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace hopmark {
namespace {

constexpr std::size_t page_width = 100;
constexpr std::size_t gap = 2;
constexpr std::size_t plot_width = 15;

struct Column {
  std::size_t index;
  std::size_t width;
};

void print_block(const Terminal& terminal, const std::vector<Row>& rows,
                 const std::vector<Column>& columns) {
  for (const Row& row : rows) {
    std::string line;
    for (const Column& column : columns) {
      const Cell& cell = row[column.index];
      std::string text = printable(cell.text);
      std::replace(text.begin(), text.end(), '\n', ' ');
      line.append(gap + column.width - text_width(text), ' ');
      line += cell.is_alarming ? terminal.alarming(text) : text;
    }
    line.erase(line.find_last_not_of(' ') + 1);
    terminal.stream() << line << '\n';
  }
}

}  // namespace

void print_table(const Terminal& terminal, std::vector<Row> rows,
                 const std::vector<TextPlot>& plots) {
  std::vector<Column> block;
  std::size_t used = 0;
  const auto add_column = [&](std::size_t index) {
    const auto fills = [&](const Row& row) { return !row[index].text.empty(); };
    if (std::none_of(rows.begin() + 1, rows.end(), fills)) return;
    std::size_t width = 0;
    for (const Row& row : rows) width = std::max(width, text_width(row[index].text));
    if (block.size() > 1 && used + gap + width > page_width) {
      print_block(terminal, rows, block);
      terminal.stream() << '\n';
      block.erase(block.begin() + 1, block.end());
      used = gap + block.front().width;
    }
    block.push_back({index, width});
    used += gap + width;
  };
  for (std::size_t index = 0; index < rows.front().size(); ++index) add_column(index);

  for (bool is_first = true; const TextPlot& plot : plots) {
    const std::size_t width = std::max(plot_width, text_width(plot.title));
    if (plot.is_empty() || (!std::exchange(is_first, false) && used + gap + width > page_width))
      continue;
    const Words lines = plot.lines(width);
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row].push_back({lines[row]});
    add_column(rows.front().size() - 1);
  }
  print_block(terminal, rows, block);
}

}  // namespace hopmark
