#pragma once

#include <map>
#include <string>

#include "commands/tune/rules.hpp"
#include "commands/tune/rules_file.hpp"
#include "commands/tune/selection_file.hpp"

namespace hopmark::tune {

// The files that a variable may name, by that variable.
const std::map<std::string, std::string>& settings_file_names();

// What the library is given.
struct Settings {
  Variables variables;                       // an empty value unsets
  std::map<std::string, std::string> files;  // their texts, by the variable that is to name each
};

// Puts rules in the library's terms, so that they change nothing else of the baseline.
class SettingsMaker {
 public:
  // Reads the baseline's own files. Throws UserError.
  SettingsMaker(const Baseline& baseline, const std::vector<Tunable>& tunables);

  // Whether the tunable can be set. Only MPICH's file keeps an algorithm from the calls that it
  // would get wrong, and that file needs the built-in tree.
  [[nodiscard]] bool can_set(const Tunable& tunable) const;
  // `comment` goes on top of a file that may have one.
  [[nodiscard]] Settings of(const Rules& rules, const std::string& comment = "") const;
  // About the baseline's own algorithms that may break a program.
  [[nodiscard]] Words warnings() const;

 private:
  using ByCollective = std::map<std::string, Rules>;

  void add_for_openmpi(const ByCollective& rules, std::string comment, Settings& settings) const;
  void add_for_mpich(const ByCollective& rules, Settings& settings) const;
  // Null unless one is forced, and is right for every call.
  [[nodiscard]] const Algorithm* forced(const std::string& collective) const;

  const Baseline& baseline_;
  const std::vector<Tunable>& tunables_;
  RulesFile own_rules_;
  std::map<Tree, SelectionFile> trees_;
};

}  // namespace hopmark::tune
