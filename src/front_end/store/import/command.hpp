#pragma once

#include <optional>
#include <string>

#include "base/text.hpp"

namespace hopmark {

// A line in a log that starts one of OSU's or Intel's programs through a launcher.
struct LoggedCommand {
  Words launcher;       // from the variables before it up to the program
  std::string program;  // in lower case, without its folder
  Words arguments;
  std::optional<std::int64_t> ranks;  // only where the command fixes them
  bool is_loop = false;               // so it stands for several tables
};

std::optional<LoggedCommand> read_command(const std::string& line);

// For a line that changes the environment of later commands, such as `export` or `module load`:
// what it sets, and its words.
std::optional<std::pair<std::string, std::string>> read_shell_setting(const std::string& line);

}  // namespace hopmark
