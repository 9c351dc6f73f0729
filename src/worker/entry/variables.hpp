#pragma once

#include <map>
#include <optional>
#include <string>

namespace hopmark {

// A control variable of MPI_T.
struct ControlVariable {
  std::string name;
  std::map<std::string, int> choices;  // empty unless it has an enumeration
  std::optional<int> value;
};

// As one line of JSON, for the front end.
void print_variable(const ControlVariable& variable);

}  // namespace hopmark
