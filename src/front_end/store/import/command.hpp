#pragma once

#include <optional>
#include <string>

#include "base/text.hpp"

namespace hopmark {

// A line in a log that starts a program of OSU, IMB or nccl-tests through a launcher.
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

// The variable of a `for` loop that starts in the line; empty for none.
std::string loop_variable(const std::string& line);
// Whether the variable's value reaches more than a message, or the name of a log.
bool uses_variable(const std::string& line, const std::string& variable);

// What follows a prompt, or else the whole line.
std::string_view after_prompt(std::string_view line);
// Keeps the names of the files, but not the way in which the output gets there.
std::string without_redirection(const std::string& line);

}  // namespace hopmark
