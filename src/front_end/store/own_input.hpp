#pragma once

#include <string>

#include "base/text.hpp"

namespace hopmark {

// Throws UserError if `output` is one of the files in `inputs`, under whatever name.
void refuse_to_overwrite(const Words& inputs, const std::string& output);

}  // namespace hopmark
