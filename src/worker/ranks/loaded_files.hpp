#pragma once

#include <string>

// The shared libraries in this process, by their paths without links.
namespace hopmark {

// Empty for code that was linked statically.
std::string file_holding(const void* address);
std::string digest_of_loaded_files();

}  // namespace hopmark
