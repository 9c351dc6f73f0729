#include "entry/variables.hpp"

#include <iostream>
#include "protocol/json.hpp"

namespace hopmark {

void print_variable(const ControlVariable& variable) {
  std::cout << dump({{"name", variable.name},
                     {"value", variable.value ? Json(*variable.value) : Json()},
                     {"choices", variable.choices},
                     {"description", variable.description}})
            << '\n';
}

}  // namespace hopmark
