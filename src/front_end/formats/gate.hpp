#pragma once

namespace hopmark {

// What an `unclear` answer does to the exit status of a command that lets a job pass or fail.
enum class Unclear { by_figure, fail, pass };

// Whether it keeps the gate from being cleared. It `is_suspect` if its own figure would fail, or if
// it lacks a figure that the gate needs.
inline bool blocks(Unclear policy, bool is_suspect) {
  return policy == Unclear::fail || (policy == Unclear::by_figure && is_suspect);
}

}  // namespace hopmark
