#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace hopmark {

// A control variable of MPI_T.
struct ControlVariable {
  std::string name;
  std::map<std::string, int> choices;  // empty unless it has an enumeration
  std::optional<std::int64_t> value;
  std::string description;
};

// As one line of JSON, for the front end.
void print_variable(const ControlVariable& variable);

}  // namespace hopmark
