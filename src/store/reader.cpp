#include "store/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "analysis/merge.hpp"
#include "analysis/provenance.hpp"
#include "analysis/seating.hpp"
#include "core/error.hpp"
#include "import/results.hpp"
#include "import/scanner.hpp"
#include "launch/environment.hpp"
#include "store/decode.hpp"
#include "store/line_reader.hpp"

namespace hopmark {
namespace {

namespace fs = std::filesystem;

// A file that is about something else, which a folder may well hold.
class NoResults : public UserError {
 public:
  using UserError::UserError;
};

Results read_records(LineReader& lines, std::string_view first) {
  Results results;
  for (std::optional line = first; line; line = lines.next()) {
    if (line->empty()) continue;
    try {
      results.add(decode(*line));
    } catch (const BadRecord& error) {
      // A run that is killed while writing leaves part of a line; one that ended may have had
      // text put after it.
      if (lines.is_cut_off() && results.run) break;
      if (results.end && !line->starts_with('{')) continue;
      lines.refuse(
          fmt::format("not a record of hopmark's, since {}. Name a file as 'hopmark run' wrote it.",
                      error.what()));
    }
  }
  return results;
}

Results results_of_scan(TableScanner& scanner, const LineReader& lines) {
  const bool had_header = !scanner.tables.empty();
  std::erase_if(scanner.tables, [](const Table& table) { return table.rows.empty(); });
  if (scanner.tables.empty() && scanner.first_stray_row) {
    throw UserError(fmt::format(
        "{}, line {}: these figures have no header that says what they are. Keep the lines "
        "that OSU or IMB prints above them.",
        lines.path(), *scanner.first_stray_row));
  }
  if (scanner.tables.empty()) {
    throw NoResults(
        fmt::format("{} holds no results: up to its end at line {} there is {}. Name a file that "
                    "'hopmark run', OSU or IMB wrote.",
                    lines.path(), lines.line_number(),
                    had_header ? "a table's header, but no row"
                               : "no record of hopmark's, and no OSU or IMB table"));
  }
  Results results = results_of_tables(scanner.tables);
  if (!scanner.cut_off_lines.empty()) {
    results.notes.push_back(fmt::format("{}, line {}: left out a row that is cut off ({} in all)",
                                        lines.path(), scanner.cut_off_lines.front(),
                                        scanner.cut_off_lines.size()));
  }
  if (scanner.first_stray_row) {
    results.notes.push_back(
        fmt::format("{}, line {}: left out figures under no header that hopmark knows",
                    lines.path(), *scanner.first_stray_row));
  }
  return results;
}

Results read_file(const std::string& path) {
  LineReader lines(path);
  TableScanner scanner;
  while (const auto line = lines.next()) {
    if (line->starts_with('{') && line->find("\"type\"") != std::string_view::npos &&
        scanner.tables.empty()) {
      return read_records(lines, *line);
    }
    if (lines.line_number() == 1 && (*line == "{" || *line == "[" || line->ends_with("\": ["))) {
      throw NoResults(
          path +
          " is one JSON document, as --format json prints it, and has no samples. Name the "
          "run's results file, with one record on each line.");
    }
    try {
      scanner.read(*line, lines.line_number(), lines.is_cut_off());
    } catch (const Ambiguous& error) {
      lines.refuse(error.what());
    }
  }
  return results_of_scan(scanner, lines);
}

Words files_in(const std::string& folder) {
  Words files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.'))
      files.push_back(entry.path());
  }
  // So that run9 comes before run10: intervals depend on the launches' order.
  std::sort(files.begin(), files.end(), [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  return files;
}

// What the files of a folder must share to be launches of one measurement.
Words kind_of(const Results& results) {
  Words kind = results.variant_labels();
  for (std::size_t variant = 0; variant < results.variants.size() && !results.is_imported;
       ++variant) {
    const Provenance provenance = provenance_of(results, variant);
    kind.insert(kind.end(), {provenance.library, provenance.ranks,
                             Seating(results).spans_hosts() ? "across hosts" : "",
                             join(as_assignments(provenance.environment), " ")});
  }
  return kind;
}

Results read_folder(const std::string& folder) {
  std::optional<Merger> merger;
  Words kind;
  Words skipped;
  for (const std::string& file : files_in(folder)) {
    try {
      Results results = read_file(file);
      if (results.launches.empty() || results.scan) throw NoResults(file);
      const Words its_kind = kind_of(results);
      if (merger && its_kind != kind) {
        throw UserError(
            fmt::format("{} differs from the files before it in its tool, library, ranks, hosts, "
                        "variables or variants. Keep only repeats of one measurement in a folder.",
                        file));
      }
      kind = its_kind;
      if (merger) {
        merger->add_launches(std::move(results));
      } else {
        merger.emplace(std::move(results));
      }
    } catch (const NoResults&) {
      skipped.push_back(file);
    }
  }
  if (!merger) {
    throw UserError(
        folder + " holds no results. Name a folder of files that 'hopmark run', OSU or IMB wrote.");
  }
  Results results = merger->take();
  if (!skipped.empty()) {
    results.notes.push_back(fmt::format("left out {} with no results, or with a scan, such as {}",
                                        counted(skipped.size(), "file", "files"), skipped.front()));
  }
  return results;
}

}  // namespace

Results read_cases(const std::string& path) {
  Results results = read_results(path);
  if (results.scan) {
    throw UserError(
        path +
        " holds a scan, which has links and no cases. Use 'hopmark show' or 'hopmark report'.");
  }
  return results;
}

Results read_results(const std::string& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable) ? read_folder(path) : read_file(path);
}

}  // namespace hopmark
