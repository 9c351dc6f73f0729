#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "output/terminal.hpp"

namespace hopmark {

// What a command has found, for CI systems and for pull requests.
struct Verdicts {
  struct Test {
    enum class Outcome { passed, failed, skipped };

    std::string group;
    std::string name;
    Outcome outcome = Outcome::passed;
    std::string message{};
    double time_s = 0;
  };

  std::string command;
  std::string started;  // as records give it; may be empty
  // JUnit has the tests, and Markdown the table, of which it folds the other rows away.
  std::vector<Test> tests{};
  Words headlines{};
  Words remarks{};
  Words header{};
  std::vector<Words> notable_rows{};
  std::vector<Words> other_rows{};

  // If there are any, adds a failed test, and a remark for each.
  void add_problems(const std::string& test, const Words& problems);
  // For exit status 3. A CI system would take the skipped tests alone for a pass.
  void add_blocked_gate();
};

// "text (label)", or the text alone for an empty label.
inline std::string with_label(const std::string& text, const std::string& label) {
  return label.empty() ? text : text + " (" + label + ")";
}

inline bool is_for_verdicts(Format format) {
  return format == Format::junit || format == Format::markdown;
}

void print_verdicts(std::ostream& out, Format format, const Verdicts& verdicts);

// Without control characters, and with what is no UTF-8 replaced.
std::string valid_text(const std::string& text);

}  // namespace hopmark
