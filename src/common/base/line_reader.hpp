#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace hopmark {

// Throws a UserError with the cause that errno has.
[[noreturn]] void refuse_unreadable(const std::string& path, const std::string& contents);

// The lines of a text file, trimmed, whichever system's line ends it has.
class LineReader {
 public:
  // `contents` says in messages what the file should hold.
  explicit LineReader(const std::string& path, const std::string& contents = "results");
  // Fills a buffer, and returns with how many bytes; 0 at the end.
  using Source = std::function<std::size_t(char*, std::size_t)>;
  LineReader(std::string path, std::string contents, Source source);

  // Valid until the next call.
  std::optional<std::string_view> next();

  // Whether the last line given stops short of a line end.
  [[nodiscard]] bool is_cut_off() const { return is_cut_off_; }
  [[nodiscard]] std::size_t line_number() const { return line_number_; }
  [[nodiscard]] const std::string& path() const { return path_; }

  // Throws a UserError that names the file and the last line given.
  [[noreturn]] void refuse(std::string_view why) const;

 private:
  bool refill();
  [[nodiscard]] std::size_t line_end() const;

  std::string path_;
  std::string contents_;
  Source source_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t line_number_ = 0;
  bool is_cut_off_ = false;
  bool follows_return_ = false;
};

}  // namespace hopmark
