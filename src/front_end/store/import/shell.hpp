#pragma once

#include <map>
#include <optional>
#include <string>

#include "store/import/command.hpp"

namespace hopmark {

// Follows the shell's lines in a log, and knows which command and settings stand for a table.
class LoggedShell {
 public:
  // Each returns whether the line was of its kind.
  bool read_setting(const std::string& line);
  bool read_launch(const std::string& line);
  // Any other line may start a loop, or use its variable.
  void read_other(const std::string& line);

  // A command stands for the next title, and for the same title again if no text lies between.
  // That of a loop stands for all.
  void pass_title(const std::string& title, bool follows_text);

  // Null also where several different ones came in a row, as when a log lists its script.
  [[nodiscard]] const LoggedCommand* certain_command() const;
  // The settings, and the command up to its program.
  [[nodiscard]] Words launcher() const;
  // The settings and the whole commands, without their serials.
  [[nodiscard]] Words lines() const;

 private:
  std::map<std::string, std::string> settings_;
  std::optional<LoggedCommand> command_;
  Words command_lines_;
  std::string first_title_;
  int titles_ = 0;  // since the command
  bool is_certain_ = true;
  std::string loop_variable_;  // of a loop that has printed nothing yet
  bool loop_changes_something_ = false;
  bool is_loop_ = false;
  bool varies_ = false;  // so each title may be from another command
};

}  // namespace hopmark
