#pragma once

#include <string>
#include <vector>

#include "base/error.hpp"
#include "commands/compare/comparison_set.hpp"
#include "output/terminal.hpp"

namespace hopmark::tune {

// What the tuning comes to, in a sentence or two.
std::string outcome_of(const Results& results);
// Each variable of env.sh, and then each rule of its files: "coll.bcast on 64 ranks, up to 32 KiB:
// chain".
Words settings_in_words(const TuningResults& tuning);
// For each rule, the case that gains most from it alone.
Words gains_in_words(const TuningResults& tuning);
// The algorithm that a case gets; empty unless that of its collective is tuned.
std::string winner_in(const TuningResults& tuning, const Case& which);
// Whether the candidate gave wrong data, hung, crashed or made a call unsupported.
bool has_failed(const record::Trial& trial);
std::string name_of(const record::Trial& trial);

ExitStatus print_tuning(const Terminal& terminal, Format format, const Results& results);

}  // namespace hopmark::tune
