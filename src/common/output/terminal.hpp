#pragma once

#include <ostream>
#include <string>
#include <string_view>

namespace hopmark {

enum class Format { table, csv, json, junit, markdown, prometheus };

// Where text for people goes, and how it may look there.
class Terminal {
 public:
  Terminal(std::ostream& stream, bool has_colour) : stream_(stream), has_colour_(has_colour) {}

  // Standard output, in colour if it is a terminal and NO_COLOR allows.
  static Terminal standard_output();

  [[nodiscard]] std::ostream& stream() const { return stream_; }

  // These make the text printable and wrap it.
  void paragraph(std::string_view text, std::size_t indent = 0) const;
  // `text` starts at the column `indent`, beside its label.
  void entry(std::string_view label, std::string_view text, std::size_t indent) const;
  void heading(std::string_view text) const;
  void warning(std::string_view text, std::size_t indent = 0) const;

  [[nodiscard]] std::string alarming(const std::string& text) const;

 private:
  std::ostream& stream_;
  bool has_colour_;
};

// Tells the user something that is no result, on standard error.
void print_note(std::string_view text);

// Throws a UserError if anything written to standard output was lost.
void require_output_written();

}  // namespace hopmark
