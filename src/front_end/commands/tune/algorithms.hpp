#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "launch/installation.hpp"

// The collectives' algorithms that are right for every legal call. A library applies a setting
// without the checks of its own choice, so any other algorithm could break a program. The tables
// follow the sources of Open MPI 4.1 and 5.0 and of MPICH 4.0 to 5.0, and tests/tuning holds each
// row against the installed libraries.
namespace hopmark::tune {

// A fork in MPICH's selection file.
struct Condition {
  std::string first;
  std::string second;
  bool takes_first = true;
};

struct Algorithm {
  std::string name;
  // For MPICH alone.
  std::vector<Condition> conditions{};  // of the calls that it may get
  Words parameters{};
};

// How narrowly a setting of the algorithm can be put.
enum class Reach {
  everywhere,
  by_ranks,
  by_size,  // and by ranks
};

struct Collective {
  Reach reach;
  std::vector<Algorithm> algorithms;
  std::vector<Condition> conditions{};  // for all of them

  // Null for one that may be wrong for some call.
  [[nodiscard]] const Algorithm* find(const std::string& name) const;
};

// By name, such as "bcast". All libraries but Open MPI get those of MPICH.
const std::map<std::string, Collective>& collectives_of(Dialect dialect);

// The variable that forces an algorithm.
std::string algorithm_variable(Dialect dialect, const std::string& collective);

// Whether it is the value with which a library chooses the algorithm itself.
inline bool is_own_choice(const std::string& value) { return value == "ignore" || value == "auto"; }

bool is_right_for_every_call(Dialect dialect, const std::string& collective,
                             const std::string& algorithm);

// "bcast" for "coll.bcast".
inline std::string collective_of(const std::string& benchmark) {
  return benchmark.substr(benchmark.find('.') + 1);
}

}  // namespace hopmark::tune
