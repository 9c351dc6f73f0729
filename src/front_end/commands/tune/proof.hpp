#pragma once

#include <vector>

#include "campaign/journal.hpp"
#include "campaign/preparation.hpp"
#include "campaign/schedule.hpp"
#include "commands/tune/rules.hpp"

namespace hopmark::tune {

// A campaign that is kept in memory, since only the last of a tuning goes into its file.
struct Recording {
  std::vector<Record> records;  // between the preface and the end
  Results results;
};
Recording record_campaign(const RunOptions& options, const Preparation& prepared,
                          Schedule& schedule, Progress& progress);

// `settings` in the place of a value of --vary, without what `launch` already fixes.
VariantSpec variant_of(const Variables& settings, const LaunchOptions& launch);

// The selections with the sizes between theirs, and those at the ends of the rules.
std::vector<Selection> with_sizes_between(std::vector<Selection> selections,
                                          const Results& baseline, const Rules& rules);

// Compares the settings with the baseline in fresh, interleaved launches. It aims to take `aim_s`,
// and never takes more than `most_s`. Throws UserError.
Recording measure_proof(RunOptions options, const Variables& settings, double threshold,
                        double aim_s, double most_s, const Installation& installation,
                        Progress& progress);

}  // namespace hopmark::tune
