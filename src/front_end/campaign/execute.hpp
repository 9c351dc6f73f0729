#pragma once

#include <exception>
#include <string>

#include "campaign/journal.hpp"
#include "campaign/options.hpp"
#include "campaign/schedule.hpp"
#include "launch/installation.hpp"
#include "results/results.hpp"

namespace hopmark {

struct Execution {
  Results results;
  std::string path;
  // What ended the run after something had been measured, such as a full disk.
  std::exception_ptr error;
};

// The first record, and those of the preface.
void begin_run(const RunOptions& options, Journal& journal);

// Opens the results file, and has `work` fill it.
Execution record_run(const RunOptions& options,
                     const std::function<void(Journal&, Progress&)>& work);

// A whole run, from the options to the results file. Throws UserError if nothing can be measured.
Execution execute(const RunOptions& options, Schedule& schedule, const Installation& installation);

}  // namespace hopmark
