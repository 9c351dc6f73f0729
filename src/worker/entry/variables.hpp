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
  std::string text{};  // the value of one that is no number
};

// As one line of JSON, for the front end.
void print_variable(const ControlVariable& variable);

// Those of UCX, if the library has loaded it.
void print_ucx_variables();

}  // namespace hopmark
