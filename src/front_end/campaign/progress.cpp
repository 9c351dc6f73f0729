#include "campaign/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "base/clock.hpp"
#include "base/text.hpp"

namespace hopmark {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

std::size_t terminal_width() {
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress() : is_terminal_(isatty(STDERR_FILENO) == 1) {}

bool Progress::is_due() const {
  constexpr double redraw_s = 0.25;
  return is_terminal_ && (!is_shown_ || steady_seconds() - shown_at_ > redraw_s);
}

void Progress::show(double share_done, const std::string& text) {
  constexpr std::size_t bar_width = 20;
  const auto filled = static_cast<std::size_t>(std::clamp(share_done, 0.0, 1.0) * bar_width);
  const std::string line =
      fmt::format("[{:{}}] {}", std::string(filled, '#'), bar_width, printable(text));
  std::cerr << std::string(erase_line) + line.substr(0, terminal_width() - 1);
  is_shown_ = true;
  shown_at_ = steady_seconds();
}

void Progress::clear() {
  if (std::exchange(is_shown_, false)) std::cerr << erase_line;
}

}  // namespace hopmark
