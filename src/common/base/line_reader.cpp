#include "base/line_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include <fstream>
#include <memory>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace hopmark {
namespace {

constexpr std::size_t chunk_bytes = 256 * kibi;
constexpr std::size_t longest_line = 16 * mebi;

}  // namespace

void refuse_unreadable(const std::string& path, const std::string& contents) {
  throw UserError(
      fmt::format("cannot read {}: {}. Name a file of {}.", path, std::strerror(errno), contents));
}

LineReader::LineReader(const std::string& path, const std::string& contents)
    : LineReader(
          path, contents,
          [=, file = std::make_shared<std::ifstream>(path, std::ios::binary)](char* buffer,
                                                                              std::size_t bytes) {
            if (!file->is_open() || file->read(buffer, static_cast<std::streamsize>(bytes)).bad())
              refuse_unreadable(path, contents);
            return static_cast<std::size_t>(file->gcount());
          }) {}

LineReader::LineReader(std::string path, std::string contents, Source source)
    : path_(std::move(path)), contents_(std::move(contents)), source_(std::move(source)) {
  refill();
  if (buffer_.starts_with("\xef\xbb\xbf")) start_ = 3;
  if (buffer_.starts_with("\xff\xfe") || buffer_.starts_with("\xfe\xff")) {
    throw UserError(path_ + " is UTF-16 text. Save it as UTF-8: iconv -f UTF-16 -t UTF-8.");
  }
}

bool LineReader::refill() {
  buffer_.erase(0, std::exchange(start_, 0));
  const std::size_t kept = buffer_.size();
  if (kept > longest_line) {
    ++line_number_;
    refuse("it is longer than the limit of 16 MiB. Name a file of " + contents_ + ".");
  }
  buffer_.resize(kept + chunk_bytes);
  buffer_.resize(kept + source_(buffer_.data() + kept, chunk_bytes));
  return buffer_.size() > kept;
}

std::size_t LineReader::line_end() const {
  // strcspn is several times as fast as a loop, but stops at a zero byte too.
  for (std::size_t at = start_;; ++at) {
    at += std::strcspn(buffer_.c_str() + at, "\r\n");
    if (at == buffer_.size() || buffer_[at] != '\0') return at;
  }
}

std::optional<std::string_view> LineReader::next() {
  if (start_ == buffer_.size() && !refill()) return std::nullopt;
  if (follows_return_ && buffer_[start_] == '\n' && ++start_ == buffer_.size() && !refill()) {
    return std::nullopt;
  }
  std::size_t stop = line_end();
  for (bool more = true; more && stop == buffer_.size(); stop = line_end()) more = refill();

  is_cut_off_ = stop == buffer_.size();
  follows_return_ = !is_cut_off_ && buffer_[stop] == '\r';
  const std::string_view line = std::string_view(buffer_).substr(start_, stop - start_);
  start_ = std::min(stop + 1, buffer_.size());
  ++line_number_;
  return trim(line);
}

void LineReader::refuse(std::string_view why) const {
  throw UserError(fmt::format("{}, line {}: {}", path_, line_number_, why));
}

}  // namespace hopmark
