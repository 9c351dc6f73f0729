#include "store/import/shell.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "store/import/serials.hpp"

namespace hopmark {

void LoggedShell::read_other(const std::string& line) {
  if (std::string variable = loop_variable(line); !variable.empty())
    loop_variable_ += variable + " ";
  for (const std::string& variable : split_at_blanks(loop_variable_))
    loop_changes_something_ = loop_changes_something_ || uses_variable(line, variable);
}

bool LoggedShell::read_setting(const std::string& line) {
  const auto setting = read_shell_setting(line);
  if (!setting) return false;
  read_other(line);
  settings_[setting->first] = setting->second;
  return true;
}

bool LoggedShell::read_launch(const std::string& line) {
  std::optional<LoggedCommand> command = read_command(line);
  if (!command) return false;
  read_other(line);
  const bool follows_command = command_ && titles_ == 0;
  const auto gist = [](const LoggedCommand& each) {
    return std::tie(each.program, each.arguments, each.ranks);
  };
  is_certain_ = !follows_command || (is_certain_ && gist(*command) == gist(*command_));
  is_loop_ = command->is_loop || !loop_variable_.empty();
  const bool has_any_variable =
      (join(command->launcher, "") + join(command->arguments, "")).find('$') != std::string::npos;
  varies_ = (loop_variable_.empty() ? is_loop_ && has_any_variable : loop_changes_something_) ||
            !is_certain_ ||
            (follows_command && (varies_ || command->launcher != command_->launcher));
  if (!follows_command) command_lines_.clear();
  command_lines_.push_back(without_serials(without_redirection(line)));
  command_ = std::move(command);
  titles_ = 0;
  return true;
}

void LoggedShell::pass_title(const std::string& title, bool follows_text) {
  loop_variable_.clear();
  loop_changes_something_ = false;
  if (++titles_ == 1) first_title_ = title;
  if (titles_ > 1 && !is_loop_ && !varies_ && (title != first_title_ || follows_text))
    command_.reset();
}

const LoggedCommand* LoggedShell::certain_command() const {
  return command_ && is_certain_ ? &*command_ : nullptr;
}

Words LoggedShell::launcher() const {
  Words words;
  for (const auto& [name, setting] : settings_) {
    if (!setting.empty()) words.push_back(setting);
  }
  if (certain_command() != nullptr) append(words, command_->launcher);
  return words;
}

Words LoggedShell::lines() const {
  Words lines;
  for (const auto& [name, setting] : settings_) {
    if (!setting.empty()) lines.push_back(without_serials(setting));
  }
  if (!command_) return lines;
  append(lines, command_lines_);
  if (varies_ && (is_loop_ || titles_ > 1)) lines.push_back(fmt::format("#{}", titles_));
  return lines;
}

}  // namespace hopmark
