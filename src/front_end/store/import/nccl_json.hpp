#pragma once

#include <string>
#include <string_view>

#include "store/import/table.hpp"

namespace hopmark {

// Whether the start of a JSON document is that of nccl-tests' option -J.
bool is_nccl_json(std::string_view start);
// One that is cut off or damaged gives a gap, as when its program has crashed.
Tables read_nccl_json(const std::string& document, const std::string& path);

}  // namespace hopmark
