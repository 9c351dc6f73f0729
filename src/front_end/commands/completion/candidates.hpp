#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include "base/text.hpp"

namespace hopmark {

// What the last word of a command line may become. None where a file's name would fit.
Words completions_of(const std::string& line, const CLI::App& app, const Words& libraries);

}  // namespace hopmark
