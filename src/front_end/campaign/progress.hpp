#pragma once

#include <string>

namespace hopmark {

// A line on standard error that shows how far the run is, if that is a terminal.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  // False while the last line is fresh: drawing takes the ranks' cores.
  [[nodiscard]] bool is_due() const;
  void show(double share_done, const std::string& text);
  void clear();

 private:
  bool is_terminal_;
  bool is_shown_ = false;
  double shown_at_ = 0;
};

}  // namespace hopmark
