#include "store/own_input.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/error.hpp"

namespace hopmark {

void refuse_to_overwrite(const Words& inputs, const std::string& output) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(output, absent)) return;
  for (const std::string& input : inputs) {
    if (!std::filesystem::equivalent(input, output, absent)) continue;
    throw UserError(fmt::format(
        "-o {} would overwrite {}, which is an input of this command. Choose another name.", output,
        input));
  }
}

}  // namespace hopmark
