#include "profiler/process_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstdlib>
#include <cstring>

namespace hopmark::profiler {
namespace {

// A plain array, since the file may be written while the program's objects are being destroyed.
// Empty if there is no file.
std::array<char, 4096> file_path;

void give_up(int error) {
  std::fprintf(stderr, "hopmark: a rank cannot write %s: %s\n", file_path.data(),
               std::strerror(error));
  file_path = {};
}

}  // namespace

const char* profile_folder() { return std::getenv("HOPMARK_PROFILE"); }

void create_process_file() {
  constexpr off_t room_bytes = 64 * off_t{1024};
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  // Containers repeat both the host's name and the process's number.
  std::snprintf(file_path.data(), file_path.size(), "%s/process-%s-%d-XXXXXX", profile_folder(),
                host.data(), getpid());
  const int descriptor = mkostemp(file_path.data(), O_CLOEXEC);
  if (descriptor < 0) return give_up(errno);
  // Some file systems can do neither, and the profile needs neither.
  const ProcessFile::IgnoredSizeLimit ignored;
  fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, room_bytes);
  flock(descriptor, LOCK_EX | LOCK_NB);
}

bool create_shared_file(const char* kind) {
  std::snprintf(file_path.data(), file_path.size(), "%s/process-%s", profile_folder(), kind);
  const int descriptor = open(file_path.data(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  return descriptor >= 0 && close(descriptor) == 0;
}

ProcessFile::IgnoredSizeLimit::IgnoredSizeLimit() {
  struct sigaction ignoring {};
  ignoring.sa_handler = SIG_IGN;
  sigaction(SIGXFSZ, &ignoring, &before);
}

ProcessFile::IgnoredSizeLimit::~IgnoredSizeLimit() { sigaction(SIGXFSZ, &before, nullptr); }

// By its name, since the application may have closed the descriptor that holds the lock.
ProcessFile::ProcessFile(bool is_needed)
    : is_needed_(is_needed),
      file_(file_path[0] != '\0' ? std::fopen(file_path.data(), "ae") : nullptr) {
  if (file_ == nullptr && file_path[0] != '\0') error_ = errno;
}

ProcessFile::~ProcessFile() {
  if (file_ != nullptr && std::fclose(file_) != 0 && error_ == 0) error_ = errno;
  if (error_ == 0 || !is_needed_) return;
  // A full disk takes no line that says so, but most often a new name.
  std::array<char, sizeof(file_path) + 4> marked{};
  std::snprintf(marked.data(), marked.size(), "%s.cut", file_path.data());
  std::rename(file_path.data(), marked.data());
  give_up(error_);
}

// Nothing follows a failure, so that a file with a gap has no last line.
void ProcessFile::print(const char* format, ...) {
  if (file_ == nullptr || error_ != 0) return;
  std::va_list values;
  va_start(values, format);
  if (std::vfprintf(file_, format, values) < 0) error_ = errno;
  va_end(values);
}

}  // namespace hopmark::profiler
