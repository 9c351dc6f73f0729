#include "store/writer.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <utility>

#include "base/error.hpp"

namespace hopmark {
namespace {

int create(const std::string& path) {
  return open(path.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
}

// No child inherits this kind of lock. It fails too if the other run has just removed the file, but
// not where the file system has no locks.
bool take_lock(int descriptor) {
  struct stat file {};
  const bool is_held = lockf(descriptor, F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES);
  return !is_held && fstat(descriptor, &file) == 0 && file.st_nlink > 0;
}

}  // namespace

ResultsWriter::ResultsWriter(std::string path, bool force) : path_(std::move(path)) {
  if (path_.empty()) {
    const std::time_t now = std::time(nullptr);
    const std::string stem = fmt::format("hopmark-{:%Y%m%d-%H%M%S}", *std::localtime(&now));
    path_ = stem + ".jsonl";
    for (int twin = 2; (descriptor_ = create(path_)) < 0 && errno == EEXIST; ++twin) {
      path_ = fmt::format("{}-{}.jsonl", stem, twin);
    }
  } else if ((descriptor_ = create(path_)) < 0 && errno == EEXIST) {
    const bool keeps_nothing = std::filesystem::is_character_file(path_);
    if (!force && !keeps_nothing && !std::filesystem::is_directory(path_)) {
      throw UserError(path_ +
                      " exists. Choose another name with -o, or overwrite it with --force.");
    }
    created_ = false;
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  }
  if (descriptor_ < 0) fail();
  if (!std::filesystem::is_regular_file(path_) || take_lock(descriptor_)) return;
  ::close(descriptor_);
  throw UserError("another run is writing " + path_ +
                  ". Wait until it ends, or choose another name with -o.");
}

ResultsWriter::~ResultsWriter() {
  if (created_ && !launched_) unlink(path_.c_str());
  if (descriptor_ >= 0) ::close(descriptor_);
}

void ResultsWriter::append(const Record& record) {
  if (!launched_ && std::holds_alternative<record::Launch>(record)) {
    launched_ = true;
    const bool overwrites = !created_ && std::filesystem::is_regular_file(path_);
    if (overwrites && ftruncate(descriptor_, 0) != 0) fail();
  }
  unwritten_ += encode(record) + "\n";
  while ((created_ || launched_) && !unwritten_.empty()) {
    const ssize_t written = write(descriptor_, unwritten_.data(), unwritten_.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) unwritten_.erase(0, static_cast<std::size_t>(written));
  }
}

void ResultsWriter::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
}

void ResultsWriter::fail() const {
  const bool is_full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
  throw UserError(fmt::format("cannot write {}: {}. {} another file with -o.", path_,
                              std::strerror(errno), is_full ? "Free some space, or name" : "Name"));
}

}  // namespace hopmark
