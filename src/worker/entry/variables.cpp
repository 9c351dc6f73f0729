#include "entry/variables.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <iostream>
#include "base/text.hpp"
#include "protocol/json.hpp"

namespace hopmark {

void print_variable(const ControlVariable& variable) {
  std::cout << dump({{"name", variable.name},
                     {"value", variable.value ? Json(*variable.value) : Json()},
                     {"choices", variable.choices},
                     {"description", variable.description},
                     {"text", variable.text}})
            << '\n';
}

// MPI_T does not list them, and UCX only prints them, as NAME=VALUE.
void print_ucx_variables() {
  void* library = dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return;
  const auto read = reinterpret_cast<int (*)(const char*, const char*, void**)>(
      dlsym(library, "ucp_config_read"));
  const auto print = reinterpret_cast<void (*)(const void*, FILE*, const char*, int)>(
      dlsym(library, "ucp_config_print"));
  void* configuration = nullptr;
  if (read == nullptr || print == nullptr || read(nullptr, nullptr, &configuration) != 0) return;
  constexpr int values_only = 1;
  char* printed = nullptr;
  std::size_t length = 0;
  FILE* stream = open_memstream(&printed, &length);
  print(configuration, stream, "", values_only);
  std::fclose(stream);
  for (const std::string& line : split({printed, length}, '\n')) {
    if (const std::size_t equals = line.find('='); equals != std::string::npos)
      print_variable({line.substr(0, equals), {}, std::nullopt, "", line.substr(equals + 1)});
  }
  std::free(printed);
}

}  // namespace hopmark
