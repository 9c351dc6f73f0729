#include "launch/transcript.hpp"

#include <algorithm>

namespace hopmark {
namespace {

constexpr std::size_t kept_at_each_end = 7;
constexpr std::size_t longest_kept = 1000;

// Rules of dashes and the frames of a backtrace would crowd out the message.
bool says_something(std::string_view line) {
  const bool is_frame = (line.ends_with(']') && line.find("[0x") != std::string_view::npos) ||
                        (line.ends_with(')') && line.find("+0x") != std::string_view::npos);
  return !is_frame && line.find_first_not_of("-=*! ") != std::string_view::npos;
}

}  // namespace

void Transcript::add(std::string_view line) {
  line = trim(line);
  if (!says_something(line)) return;
  const std::string kept = printable(line.substr(0, longest_kept));
  if (std::count(first_.begin(), first_.end(), kept) > 0) return;
  if (first_.size() < kept_at_each_end) {
    first_.push_back(kept);
    return;
  }
  last_.push_back(kept);
  if (last_.size() > kept_at_each_end) {
    last_.pop_front();
    has_gap_ = true;
  }
}

std::string Transcript::text() const {
  Words lines = first_;
  if (has_gap_) lines.emplace_back("…");
  lines.insert(lines.end(), last_.begin(), last_.end());
  return join(lines, "\n");
}

bool NoteDeduplicator::learn(std::string message) {
  std::replace_if(
      message.begin(), message.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
  const std::size_t known = words_.size();
  for (const std::string& word : split_at_blanks(message)) {
    if (word.find_first_of("0123456789") == std::string::npos) words_.insert(word);
  }
  return words_.size() > known;
}

}  // namespace hopmark
