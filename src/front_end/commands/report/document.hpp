#pragma once

#include <string>

#include "protocol/json.hpp"

namespace hopmark {

struct Page {
  std::string title;
  std::string body;  // HTML
  Json data;         // for its scripts
};

// As it must be written between HTML tags to stay text.
std::string escaped(std::string text);

// Whether hopmark wrote the file.
bool is_page(const std::string& path);

// Throws UserError if writing to `path` would destroy anything but an earlier page.
void require_replaceable(const std::string& path);

// Writes the page whole or not at all. Throws UserError.
void write_page(const std::string& path, const Page& page);

}  // namespace hopmark
