#pragma once

#include "base/text.hpp"

namespace hopmark {

// The words that are left of the files' names without their dates and serial numbers. Whether a
// bare number is a serial depends on them all.
Words names_without_serials(const Words& paths);

}  // namespace hopmark
