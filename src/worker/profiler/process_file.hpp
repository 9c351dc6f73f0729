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

// Appends to the file that was made last. The first failure is told on standard error.
class ProcessFile {
 public:
  ProcessFile();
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
  std::FILE* file_;
  int error_ = 0;
};

}  // namespace hopmark::profiler
