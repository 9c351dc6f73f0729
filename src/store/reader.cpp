#include "store/reader.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "store/decode.hpp"
#include "store/line_reader.hpp"

namespace hopmark {

Results read_results(const std::string& path) {
  LineReader lines(path);
  Results results;
  bool has_begun = false;
  while (const auto line = lines.next()) {
    has_begun = has_begun || line->starts_with('{');
    if (!has_begun || line->empty()) continue;
    try {
      results.add(decode(*line));
    } catch (const BadRecord& error) {
      // A run that is killed while writing leaves part of a line; one that ended may have had
      // text put after it.
      if (lines.is_cut_off() && results.run) break;
      if (results.end && !line->starts_with('{')) continue;
      lines.refuse(
          fmt::format("not a record of hopmark's, since {}. Name a file as 'hopmark run' "
                      "wrote it.",
                      error.what()));
    }
  }
  if (!results.run)
    throw UserError(path + " holds no results. Name a file that 'hopmark run' wrote.");
  return results;
}

}  // namespace hopmark
