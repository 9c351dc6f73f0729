#include "store/writer.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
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
}

ResultsWriter::~ResultsWriter() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (created_ && !launched_) unlink(path_.c_str());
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
