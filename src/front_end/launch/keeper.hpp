#pragma once

#include "base/text.hpp"

namespace hopmark {

// The life of a process that stands between the front end and a launcher. It starts `command`, and
// ends it with all its descendants once `lifeline` is closed, which happens even if the front end
// is killed. It exits with the command's status, or 128 plus its signal, when none is left.
[[noreturn]] void keep(const Words& command, const Words& environment, int lifeline);

}  // namespace hopmark
