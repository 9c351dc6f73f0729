#include "mpi/variables.hpp"

#include <array>
#include <vector>

#include "base/error.hpp"
#include "entry/variables.hpp"
#include "mpi/features.hpp"

namespace hopmark::mpi {

#if HOPMARK_IS_SIMULATED

int print_tuning_variables() { return exit_ok; }

#else

namespace {

using Name = std::array<char, 256>;

std::map<std::string, int> choices_of(MPI_T_enum enumeration) {
  std::map<std::string, int> choices;
  Name name{};
  int length = name.size();
  int count = 0;
  if (enumeration != MPI_T_ENUM_NULL)
    MPI_T_enum_get_info(enumeration, &count, name.data(), &length);
  for (int index = 0, value = 0; index < count; ++index) {
    length = name.size();
    if (MPI_T_enum_get_item(enumeration, index, &value, name.data(), &length) == MPI_SUCCESS)
      choices[name.data()] = value;
  }
  return choices;
}

// Only for a whole number or a bool.
std::optional<std::int64_t> value_of(int index) {
  MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
  int count = 0;
  if (MPI_T_cvar_handle_alloc(index, nullptr, &handle, &count) != MPI_SUCCESS) return {};
  std::int64_t value = 0;
  const bool is_read = count == 1 && MPI_T_cvar_read(handle, &value) == MPI_SUCCESS;
  MPI_T_cvar_handle_free(&handle);
  return is_read ? std::optional(value) : std::nullopt;
}

std::string text_of(int index) {
  MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
  int count = 0;
  if (MPI_T_cvar_handle_alloc(index, nullptr, &handle, &count) != MPI_SUCCESS) return {};
  // Open MPI copies the whole text, even if it is longer than the count.
  constexpr int spare = 1 << 16;
  std::vector<char> text(static_cast<std::size_t>(count + spare));
  const bool is_read = MPI_T_cvar_read(handle, text.data()) == MPI_SUCCESS;
  MPI_T_cvar_handle_free(&handle);
  return is_read ? text.data() : "";
}

}  // namespace

int print_tuning_variables() try {
  int provided = 0;
  int count = 0;
  if (MPI_T_init_thread(MPI_THREAD_SINGLE, &provided) != MPI_SUCCESS) return exit_cannot_measure;
  MPI_T_cvar_get_num(&count);
  for (int index = 0; index < count; ++index) {
    Name name{};
    int length = name.size();
    std::array<char, 4096> description{};
    int description_length = description.size();
    int verbosity = 0;
    int binding = 0;
    int scope = 0;
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_T_enum enumeration = MPI_T_ENUM_NULL;
    if (MPI_T_cvar_get_info(index, name.data(), &length, &verbosity, &type, &enumeration,
                            description.data(), &description_length, &binding,
                            &scope) != MPI_SUCCESS) {
      continue;
    }
    const auto choices = choices_of(enumeration);
    const bool is_whole =
        type == MPI_INT || type == MPI_UNSIGNED_LONG || type == MPI_UNSIGNED_LONG_LONG;
    const bool is_readable = (is_whole || !choices.empty()) && binding == MPI_T_BIND_NO_OBJECT;
    print_variable({name.data(), choices, is_readable ? value_of(index) : std::nullopt,
                    description.data(),
                    type == MPI_CHAR && binding == MPI_T_BIND_NO_OBJECT ? text_of(index) : ""});
  }
  print_ucx_variables();
  return exit_ok;
} catch (const std::exception&) {
  return exit_cannot_measure;
}

#endif

}  // namespace hopmark::mpi
