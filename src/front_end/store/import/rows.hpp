#pragma once

#include <string>

#include "store/import/table.hpp"

namespace hopmark {

constexpr auto failed_validation = "the tool's own validation failed";

enum class RowKind { whole, cut_off, other_text };

// Adds the line to the table if it is a whole row. `may_be_cut` is for a file's last line, if it
// has no line end. Throws Ambiguous.
RowKind read_row(const std::string& line, bool may_be_cut, Table& table);

// Whether the line starts with two numbers.
bool looks_like_row(const std::string& line);

}  // namespace hopmark
