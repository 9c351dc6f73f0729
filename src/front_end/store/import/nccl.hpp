#pragma once

#include <optional>
#include <string>

#include "base/text.hpp"
#include "store/import/nccl_run.hpp"

namespace hopmark {

// Reads what nccl-tests and rccl-tests print. Lines come in lower case, without prefixes.
class NcclReader {
 public:
  enum class Seen {
    nothing,
    title,    // the first line of a run
    heading,  // a further comment above its table
    header,
    row,
    own,  // any other of its lines
  };

  explicit NcclReader(std::string path) : path_(std::move(path)) {}

  // Throws Ambiguous.
  Seen read(const std::string& line, const std::string& place, Tables& found);
  // Any other line may name the program, or its library.
  void read_other(const std::string& line);
  // So the next start is that of another run.
  void note_death() {
    if (open_) open_->has_died = true;
  }
  // At the end of the log, or of a run that something else interrupts.
  void close(Tables& found);
  [[nodiscard]] bool is_running() const { return open_.has_value(); }
  // Only while it is running.
  NcclRun& run() { return open_->run; }

 private:
  struct OpenRun {
    NcclRun run;
    std::string begun_at;
    bool has_title = false;  // with its program's name
    bool has_died = false;
    std::size_t starts = 0;
    std::size_t ends = 0;
    std::size_t first_own_device = 0;  // those before are from an earlier start
    std::vector<bool> are_in_place;
    Words columns;  // up to the last that is read
    Words cells;    // of a row that a message has interrupted
    std::string row_place;
  };

  Seen begin(const std::string& place, Tables& found);
  Seen read_start(const Words& words, const std::string& place, Tables& found);
  Seen read_comment(const Words& words, const std::string& place, Tables& found);
  void read_header(const Words& words, const std::string& place);
  void read_device(const Words& words);
  bool read_end(const Words& words, const std::string& place, Tables& found);
  bool read_cells(const Words& words, const std::string& place, Tables& found);
  void drop_cut_row(Tables& found);
  void add_row();

  std::string path_;
  std::optional<OpenRun> open_;
  std::string named_program_;  // for the next run
  bool mentions_rocm_ = false;
};

}  // namespace hopmark
