#pragma once

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <string>
#include <system_error>

namespace hopmark {

// A file in memory that other programs of this host can open. However this process ends, nothing
// is left behind.
class HeldFile {
 public:
  explicit HeldFile(const std::string& text) : descriptor_(memfd_create("hopmark", MFD_CLOEXEC)) {
    if (write(descriptor_, text.data(), text.size()) != std::ssize(text)) {
      throw std::system_error(errno, std::generic_category(), "a file in memory");
    }
  }
  HeldFile(const HeldFile&) = delete;
  HeldFile& operator=(const HeldFile&) = delete;
  ~HeldFile() { close(descriptor_); }

  [[nodiscard]] std::string path() const {
    return fmt::format("/proc/{}/fd/{}", getpid(), descriptor_);
  }

 private:
  int descriptor_;
};

}  // namespace hopmark
