#pragma once

#include <csignal>
#include <cstdio>

namespace hopmark::profiler {

// Null unless `hopmark profile` has named one.
const char* profile_folder();

// Makes this process's file, with room for its counts in case the disk fills up. It stays locked
// while the process lives.
void create_process_file();
// Makes a file that stands for all processes of one `kind`. Returns false if there is one already.
bool create_shared_file(const char* kind);

// Appends to the file that was made last. If lines that are needed cannot be written, it says so on
// standard error, adds ".cut" to the file's name, and writes no more.
class ProcessFile {
 public:
  explicit ProcessFile(bool is_needed);
  ProcessFile(const ProcessFile&) = delete;
  ProcessFile& operator=(const ProcessFile&) = delete;
  ~ProcessFile();

  [[gnu::format(printf, 2, 3)]] void print(const char* format, ...);

 private:
  // Else a limit on the size of files would kill the application.
  struct IgnoredSizeLimit {
    IgnoredSizeLimit();
    IgnoredSizeLimit(const IgnoredSizeLimit&) = delete;
    IgnoredSizeLimit& operator=(const IgnoredSizeLimit&) = delete;
    ~IgnoredSizeLimit();
    struct sigaction before {};
  };
  friend void create_process_file();

  IgnoredSizeLimit ignored_;
  bool is_needed_;
  std::FILE* file_;
  int error_ = 0;
};

}  // namespace hopmark::profiler
