#include "report/text_table.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace hopmark {
namespace {

constexpr std::size_t page_width = 100;
constexpr std::size_t gap = 2;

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

void print_table(const Terminal& terminal, const std::vector<Row>& rows) {
  std::vector<Column> block;
  std::size_t used = 0;
  for (std::size_t index = 0; index < rows.front().size(); ++index) {
    const auto fills = [&](const Row& row) { return !row[index].text.empty(); };
    if (std::none_of(rows.begin() + 1, rows.end(), fills)) continue;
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
  }
  print_block(terminal, rows, block);
}

}  // namespace hopmark
