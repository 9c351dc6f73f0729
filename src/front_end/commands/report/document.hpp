#pragma once

#include <string>

#include "protocol/json.hpp"

namespace hopmark {

// Whether hopmark wrote the file.
bool is_page(const std::string& path);

// Throws UserError if writing to `path` would destroy anything but an earlier page.
void require_replaceable(const std::string& path);

// Writes the page that draws `data`, whole or not at all. Throws UserError.
void write_page(const std::string& path, const Json& data);

}  // namespace hopmark
