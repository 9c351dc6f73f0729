#pragma once

#include <atomic>

namespace hopmark {

// What this rank is doing in its case, to follow "while". Global, since a signal handler reads it.
inline std::atomic<const char*> phase{"setting up"};

}  // namespace hopmark
