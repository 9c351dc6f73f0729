#include "output/terminal.hpp"

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <iostream>

#include "base/error.hpp"
#include "base/text.hpp"

namespace hopmark {

Terminal Terminal::standard_output() {
  const char* no_colour = std::getenv("NO_COLOR");
  return {std::cout, isatty(STDOUT_FILENO) == 1 && (no_colour == nullptr || *no_colour == '\0')};
}

void Terminal::paragraph(std::string_view text, std::size_t indent) const {
  stream_ << wrapped(printable(text), indent);
}

void Terminal::entry(std::string_view label, std::string_view text, std::size_t indent) const {
  stream_ << wrapped(std::string(indent, ' ') + printable(text), indent)
                 .replace(2, label.size(), label);
}

void Terminal::heading(std::string_view text) const {
  stream_ << (has_colour_ ? "\x1b[1m" : "") << trim(wrapped(printable(text), 2))
          << (has_colour_ ? "\x1b[0m\n" : "\n");
}

void Terminal::warning(std::string_view text, std::size_t indent) const {
  std::string lines = wrapped(printable(text), indent);
  lines.pop_back();
  stream_ << alarming(lines) << '\n';
}

std::string Terminal::alarming(const std::string& text) const {
  return has_colour_ ? "\x1b[1;31m" + text + "\x1b[0m" : text;
}

void print_note(std::string_view text) { std::cerr << "hopmark: " + printable(text) + "\n"; }

void require_output_written() {
  if (std::cout.flush() || errno == EPIPE) return;
  throw UserError(std::string("cannot write to standard output: ") + std::strerror(errno) +
                  ". Send it to a disk with free space.");
}

}  // namespace hopmark
