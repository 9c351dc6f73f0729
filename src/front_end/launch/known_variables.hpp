#pragma once

#include <map>
#include <set>
#include <string>

#include "launch/installation.hpp"

namespace hopmark {

// Libraries ignore a misspelt tuning variable in silence. This asks their workers which they know.
class KnownVariables {
 public:
  explicit KnownVariables(const Installation& installation) : installation_(installation) {}

  // Why `library` would ignore the variable; empty if it knows it, or cannot tell.
  std::string why_ignored(const std::string& library, const std::string& variable);

  bool is_listed(const std::string& library, const std::string& variable) {
    return of(library).contains(variable);
  }

  // Whether only Open MPI or only MPICH reads such a variable, and `library` is not that one.
  bool is_foreign(const std::string& library, const std::string& variable);

  // As the environment names them.
  const std::set<std::string>& of(const std::string& library);

  // The values that a variable may have.
  struct Enumeration {
    std::map<std::string, std::int64_t> choices;
    std::optional<std::int64_t> preset;  // by default, or by the library's own files
  };
  // Null for a variable that has none.
  const Enumeration* enumeration(const std::string& library, const std::string& variable);

  // What the library says of a variable that it lists.
  struct Facts {
    std::string description;
    std::optional<std::int64_t> preset;
    std::string preset_text;  // of one that is no number
  };
  const Facts* facts(const std::string& library, const std::string& variable) {
    return is_listed(library, variable) ? &facts_.at({library, variable}) : nullptr;
  }

 private:
  const Installation& installation_;
  std::map<std::string, std::set<std::string>> known_;
  std::map<std::pair<std::string, std::string>, Enumeration> enumerations_;
  std::map<std::pair<std::string, std::string>, Facts> facts_;
};

}  // namespace hopmark
