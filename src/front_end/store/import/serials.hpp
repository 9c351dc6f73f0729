#pragma once

#include <string>

#include "base/text.hpp"

// What differs between real repeats: dates, durations, and the numbers of jobs, processes and runs.
// Any other number may be a setting, and stays.
namespace hopmark {

// With '#' for each of those.
std::string without_serials(const std::string& line);
// For a library's message, whose long numbers are ports and timings unless it tells of a setting.
std::string without_measurements(const std::string& line);

// Whether such a line says no more than that a run began or ended.
bool is_bookkeeping(const std::string& masked_line);

// The words that are left of the files' names. Whether a bare number is a serial depends on them
// all.
Words names_without_serials(const Words& paths);

// The runs of letters in `text`, in lower case.
Words letter_runs(std::string_view text);
// `list` has blanks between its words.
bool is_among(std::string_view word, std::string_view list);

}  // namespace hopmark
