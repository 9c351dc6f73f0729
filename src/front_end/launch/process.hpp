#pragma once

#include <sys/wait.h>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace hopmark {

// As exec and posix_spawn take their arguments and their environment.
inline std::vector<char*> pointers_to(const Words& words) {
  std::vector<char*> pointers;
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): exec takes them so, and writes nothing
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// What a shell makes of the status that waitpid gives.
inline int shell_status(int status) {
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace hopmark
