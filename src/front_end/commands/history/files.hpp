#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"

namespace hopmark::history {

struct NamedFile {
  std::string name;  // its path within the folder that was named
  std::string path;
};

// The files that the paths name or hold, each once. What cannot be reached gets a note. Throws
// UserError if a path does not exist.
std::vector<NamedFile> files_under(const Words& paths, bool reads_subfolders, Words& notes);

// "2026-04-01" in the place of "1Apr2026" or "April_1_2026", so that names sort by time.
std::string with_iso_dates(const std::string& name);
// Equal for the files of one job on different nights: the name without its numbers and ".gz".
std::string stem_of(const std::string& name);
// Equal for the files of different jobs on one night: the numbers in the name.
std::string serial_of(const std::string& name);

}  // namespace hopmark::history
