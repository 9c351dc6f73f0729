#pragma once

#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "campaign/progress.hpp"
#include "launch/transcript.hpp"
#include "results/results.hpp"
#include "store/redactor.hpp"
#include "store/writer.hpp"

namespace hopmark {

// Takes down a run. Each record loses its secrets, then goes to the results file and to analysis.
class Journal {
 public:
  Journal(RecordSink store, Progress& progress) : store_(std::move(store)), progress_(progress) {}
  Journal(ResultsWriter& writer, Progress& progress)
      : Journal([&writer](const Record& record) { writer.append(record); }, progress) {}

  void add(Record record);
  // Records that cannot be stored still go to analysis, and only `end` throws.
  void defer_failures() { defers_failures_ = true; }
  // Nothing is stored between these calls. So input that only a launch shows to be bad leaves no
  // file, and replaces none.
  void hold() { held_.emplace(); }
  void release();
  [[nodiscard]] bool holds() const { return held_.has_value(); }
  void end(const std::string& reason, bool is_complete);
  // Also tells the user, once for each kind of message.
  void note(const std::string& text);

  [[nodiscard]] const Results& results() const { return results_; }
  Results take_results() { return std::move(results_); }

 private:
  void store(const Record& record);

  RecordSink store_;
  Redactor redactor_{own_environment()};
  Progress& progress_;
  Results results_;
  NoteDeduplicator noted_;
  std::optional<std::vector<Record>> held_;
  bool defers_failures_ = false;
  std::exception_ptr failure_;
  double started_ = steady_seconds();
};

}  // namespace hopmark
