#pragma once

#include <CLI/CLI.hpp>
#include <optional>

#include "options/measure_options.hpp"
#include "output/terminal.hpp"

// The parts of a command line that several commands, and the workers, have in common.
namespace hopmark {

// Its description lists its values: table, csv, json and `more`.
void add_format_option(CLI::App& app, Format& format, const std::vector<Format>& more = {});
void add_measure_options(CLI::App& app, MeasureOptions& options);
// Those of them that every measuring command has: --timeout, --oversubscribe and --seed.
void add_guard_options(CLI::App& app, MeasureOptions& options);
CLI::Validator some_seconds();

// Accepts a finite number from `least` to `most`; `what` says so in the error.
CLI::Validator number_between(double least, double most, const std::string& what);

// Returns an exit status if the command line is done with, as after --help. Throws UserError.
std::optional<int> parse_command(CLI::App& app, const Words& command);

}  // namespace hopmark
