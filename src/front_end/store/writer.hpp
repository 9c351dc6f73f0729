#pragma once

#include <string>

#include "protocol/records.hpp"

namespace hopmark {

// Appends records to a results file as they come. Until something has been launched, a run that
// fails leaves no new file and keeps an old one whole. A file has one writer at a time.
class ResultsWriter {
 public:
  // An empty `path` picks a free name from the date and time.
  ResultsWriter(std::string path, bool force);
  ResultsWriter(const ResultsWriter&) = delete;
  ResultsWriter& operator=(const ResultsWriter&) = delete;
  ~ResultsWriter();

  void append(const Record& record);
  // Some file systems report a full disk only here.
  void close();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  int descriptor_ = -1;
  bool created_ = true;
  bool launched_ = false;
  std::string unwritten_;
};

}  // namespace hopmark
