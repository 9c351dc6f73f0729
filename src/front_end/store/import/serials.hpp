#pragma once

#include <string>

#include "store/import/numbered_line.hpp"

// What differs between real repeats: dates, durations, and the numbers of jobs, processes and runs.
// Any other number may be a setting, and stays.
namespace hopmark {

// Returns whether one of them counts runs, as in "iteration 3".
bool hide_serials(NumberedLine& line);

// With '#' for each of those.
std::string without_serials(const std::string& line);
// For a library's message, whose long numbers are ports and timings unless it tells of a setting.
std::string without_measurements(const std::string& line);

// Whether such a line says no more than that a run began or ended.
bool is_bookkeeping(const std::string& masked_line);

// What a word in lower case says of the number after it.
bool names_counter(std::string_view word);
// Such a name says nothing of a setting, so that "osu3" is the third log and "ompi5" is not.
bool names_log(std::string_view word);

constexpr std::string_view log_endings = "log txt out dat gz json stdout";

}  // namespace hopmark
