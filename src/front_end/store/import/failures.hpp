#pragma once

#include <string>

namespace hopmark {

// What a line of a log reports, in rising gravity.
enum class Report {
  nothing,
  message,     // a library's warning, or its debugging output
  error,       // which the program may well have survived
  ended_job,   // by Flux, which may say so above all that the job has printed
  crash,       // ranks have died, perhaps only while finalizing
  failure,     // a benchmark or a script says that it failed
  wrong_data,  // a benchmark's own check says so
};

Report report_in(const std::string& line);

}  // namespace hopmark
