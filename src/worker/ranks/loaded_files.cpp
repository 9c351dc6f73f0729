#include "ranks/loaded_files.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <filesystem>

namespace hopmark {
namespace {

std::string real_path(const char* path) {
  std::error_code absent;
  return std::filesystem::canonical(path, absent);
}

}  // namespace

std::string file_holding(const void* address) {
  Dl_info info{};
  return address != nullptr && dladdr(address, &info) != 0 ? real_path(info.dli_fname) : "";
}

std::string digest_of_loaded_files() {
  std::string paths;
  dl_iterate_phdr(
      [](dl_phdr_info* file, std::size_t /*size*/, void* all) {
        *static_cast<std::string*>(all) += real_path(file->dlpi_name) + "\n";
        return 0;
      },
      &paths);
  return fmt::format("{:016x}", std::hash<std::string>()(paths));
}

}  // namespace hopmark
