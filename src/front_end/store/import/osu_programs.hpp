#pragma once

#include <string>

namespace hopmark {

struct OsuTitle {
  std::string program;      // "put_bibw" for osu_put_bibw
  std::string accelerator;  // "cuda"; empty for none
};

// `title` is what stands between "# osu" and "test". Some programs print the title of another, and
// only the program of a logged command tells them apart.
OsuTitle read_osu_title(std::string title, const std::string& command_program);

}  // namespace hopmark
