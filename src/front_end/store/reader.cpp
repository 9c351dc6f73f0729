#include "store/reader.hpp"

#include <fmt/format.h>

#include <zlib.h>
#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>

#include "base/error.hpp"
#include "base/line_reader.hpp"
#include "results/method.hpp"
#include "results/provenance.hpp"
#include "results/summary.hpp"
#include "store/decode.hpp"
#include "store/import/nccl_json.hpp"
#include "store/import/results.hpp"
#include "store/import/scanner.hpp"
#include "store/merge.hpp"

namespace hopmark {
namespace {

namespace fs = std::filesystem;

// zlib passes on a file that is not compressed as it is.
LineReader lines_of(const std::string& path) {
  gzFile opened = gzopen(path.c_str(), "rbe");
  if (opened == nullptr) refuse_unreadable(path, "results");
  return {
      path, "results",
      [path, file = std::shared_ptr<gzFile_s>(opened, gzclose)](char* buffer, std::size_t bytes) {
        const int read = gzread(file.get(), buffer, static_cast<unsigned>(bytes));
        int error = Z_OK;
        gzerror(file.get(), &error);
        if (error == Z_ERRNO) refuse_unreadable(path, "results");
        if (error != Z_OK)
          throw UserError(path + " is compressed, and damaged or cut off. Copy it again.");
        return static_cast<std::size_t>(read);
      }};
}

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

using Contents = std::variant<Results, Tables>;

// A job's log may hold other JSON, such as Flux's description of the job.
bool starts_records(std::string_view line, std::size_t line_number) {
  return line.starts_with('{') && line.find("\"type\"") != std::string_view::npos &&
         (line_number == 1 || line.starts_with("{\"type\"") ||
          line.find("\"hopmark\"") != std::string_view::npos);
}

// Nothing if it is no JSON of nccl-tests, which may have been spread over lines since.
std::optional<Tables> read_document(LineReader& lines, std::string_view first) {
  constexpr std::size_t lines_to_tell = 8;
  std::string document(first);
  const auto read_up_to = [&](std::size_t last_line) {
    for (std::optional<std::string_view> line;
         lines.line_number() < last_line && (line = lines.next());)
      document += *line;
  };
  read_up_to(lines_to_tell);
  if (!is_nccl_json(document)) return std::nullopt;
  read_up_to(SIZE_MAX);
  return read_nccl_json(document, lines.path());
}

// Plots and programs lie beside logs, and are many times their size.
bool starts_binary_file(std::string_view line) {
  constexpr std::array signatures{"\x89PNG", "\xff\xd8\xff", "%PDF-", "\177ELF"};
  return std::ranges::any_of(signatures, [&](const char* each) { return line.starts_with(each); });
}

Contents read_file(const std::string& path) {
  LineReader lines = lines_of(path);
  TableScanner scanner(path);
  while (const auto line = lines.next()) {
    if (lines.line_number() == 1 && starts_binary_file(*line))
      throw NoResults(path + " is a picture or a program. Name a results file or a log.");
    if (lines.line_number() == 1 && line->starts_with('{') && is_nccl_json(*line) &&
        line->find("\"hopmark\"") == std::string_view::npos)
      return read_document(lines, *line).value();
    if (starts_records(*line, lines.line_number()) && !scanner.has_tables())
      return read_records(lines, *line);
    if (lines.line_number() == 1 && line->starts_with("<!DOCTYPE html"))
      throw NoResults(path + " is a web page. Name the results file from which it was made.");
    if (lines.line_number() == 1 && (*line == "{" || *line == "[" || line->ends_with("\": ["))) {
      if (auto found = read_document(lines, *line)) return std::move(*found);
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
  Tables found = scanner.finish();
  if (found.tables.empty() && found.gaps.empty()) {
    throw NoResults(fmt::format(
        "{} holds no results: up to its end at line {} there is no record of hopmark's, and no OSU "
        "or IMB table. Name a file that 'hopmark run', OSU or IMB wrote.",
        path, lines.line_number()));
  }
  return found;
}

Results results_of(Contents contents, const std::string& path, Pooling pooling) {
  if (auto* results = std::get_if<Results>(&contents)) return std::move(*results);
  auto& found = std::get<Tables>(contents);
  if (found.tables.empty()) {
    throw UserError(
        fmt::format("{} holds no results{}. Name a file that 'hopmark run', OSU or IMB wrote, or a "
                    "folder of them.",
                    path, found.gaps.empty() ? "" : ": " + found.gaps.front()));
  }
  return results_of_tables(std::move(found), pooling);
}

Words entries_of(const std::string& folder, bool folders) {
  Words paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if ((folders ? entry.is_directory() : entry.is_regular_file()) &&
        !entry.path().filename().string().starts_with('.'))
      paths.push_back(entry.path());
  }
  // So that run9 comes before run10: intervals depend on the launches' order.
  std::ranges::sort(paths, is_before_by_number);
  return paths;
}

// The files of a folder, as launches of one measurement.
class Repeats {
 public:
  void add(const std::string& file, Contents contents) {
    if (auto* more = std::get_if<Tables>(&contents)) {
      if (more->tables.empty()) {
        tables_.failed_logs.push_back(file);
      } else {
        require_kind(file, "OSU or IMB");
      }
      std::ranges::move(more->tables, std::back_inserter(tables_.tables));
      append(tables_.notes, more->notes);
      append(tables_.gaps, more->gaps);
      append(tables_.late_crashes, more->late_crashes);
      append(tables_.errors, more->errors);
      return;
    }
    auto& results = std::get<Results>(contents);
    if (results.scan() != nullptr || results.profile() != nullptr || results.tuning ||
        (results.launches.empty() && results.is_complete()))
      throw NoResults(file);
    if (results.launches.empty()) return void(killed_early_ = file);
    require_kind(file, results.search() != nullptr ? "hopmark switches" : "hopmark run");
    if (merger_) {
      require_same_provenance(file, results);
      merger_->add_launches(std::move(results));
      return;
    }
    labels_ = results.variant_labels();
    for (std::size_t variant = 0; variant < labels_.size(); ++variant)
      provenances_.push_back(provenance_of(results, variant));
    merger_.emplace(std::move(results));
  }

  Results take(const std::string& folder, Pooling pooling) {
    Results results = merger_ ? merger_->take() : results_of(std::move(tables_), folder, pooling);
    if (!killed_early_.empty())
      results.end = {killed_early_ + " ends before its first launch", false};
    return results;
  }

  [[nodiscard]] bool is_empty() const { return first_.empty(); }

 private:
  [[noreturn]] void refuse(const std::string& file, const Contrast& contrast) const {
    throw UserError(fmt::format(
        "{} differs from {} in its {} ({}, not {}). Keep only repeats of one measurement in a "
        "folder; 'hopmark compare' and 'hopmark report' take different ones side by side, and "
        "'hopmark history' finds what changed over time.",
        file, first_, contrast.what, contrast.after, contrast.before));
  }

  void require_kind(const std::string& file, const std::string& kind) {
    if (first_.empty()) std::tie(first_, kind_) = std::pair(file, kind);
    if (kind != kind_) refuse(file, {"source", kind_, kind});
  }

  void require_same_provenance(const std::string& file, const Results& results) const {
    const auto text_of = [](const Words& labels) {
      return labels.size() > 1 ? join(labels, ", ") : "none";
    };
    if (results.variant_labels() != labels_)
      refuse(file, {"variants", text_of(labels_), text_of(results.variant_labels())});
    const bool crosses_hosts = spans_hosts(results);
    for (std::size_t variant = 0; variant < labels_.size(); ++variant) {
      Provenance its = provenance_of(results, variant);
      // A run that was cut short may not have launched every variant.
      if (its.versions.empty() || provenances_[variant].versions.empty()) continue;
      if (std::ranges::none_of(results.cases, [&](const Case& which) {
            return methods_differ(provenances_[variant].method, its.method, which, crosses_hosts);
          }))
        its.method = provenances_[variant].method;
      const std::vector<Contrast> found = differences(provenances_[variant], its);
      if (!found.empty()) refuse(file, found.front());
    }
  }

  std::string first_;
  std::string kind_;
  Words labels_;
  std::vector<Provenance> provenances_;
  std::optional<Merger> merger_;
  Tables tables_;
  std::string killed_early_;
};

Results read_folder(const std::string& folder, Pooling pooling) {
  Repeats repeats;
  Words skipped;
  Words bare;
  std::string why_bare;
  for (const std::string& file : files_in(folder)) {
    try {
      repeats.add(file, read_file(file));
    } catch (const NoResults&) {
      skipped.push_back(file);
    } catch (const BareFigures& error) {
      bare.push_back(file);
      if (bare.size() == 1) why_bare = error.what();
    }
  }
  if (repeats.is_empty() && !bare.empty()) throw UserError(why_bare);
  const Words subfolders = entries_of(folder, true);
  if (repeats.is_empty() && !subfolders.empty()) {
    throw UserError(
        fmt::format("{} holds no results itself, and its subfolders are not read. Name one of "
                    "them, such as {}, or use 'hopmark history'.",
                    folder, subfolders.front()));
  }
  Results results = repeats.take(folder, pooling);
  if (!skipped.empty()) {
    results.notes.push_back(fmt::format(
        "left out {} with no results, or with a scan, a profile or a tuning, such as {}",
        counted(skipped.size(), "file", "files"), skipped.front()));
  }
  if (!bare.empty()) {
    results.notes.push_back(
        fmt::format("left out {} with figures under no header that hopmark knows, such as {}",
                    counted(bare.size(), "file", "files"), bare.front()));
  }
  if (!subfolders.empty()) {
    results.notes.push_back(fmt::format(
        "left out {}, such as {}; only the files in {} itself are read",
        counted(subfolders.size(), "subfolder", "subfolders"), subfolders.front(), folder));
  }
  return results;
}

}  // namespace

Words files_in(const std::string& folder) { return entries_of(folder, false); }

Results read_cases(const std::string& path, Pooling pooling) {
  Results results = read_results(path, pooling);
  if (results.profile() != nullptr) {
    throw UserError(path +
                    " holds an application's profile, and no cases. Use 'hopmark show', 'hopmark "
                    "report' or 'hopmark run --like'.");
  }
  if (results.scan() != nullptr) {
    throw UserError(
        path +
        " holds a scan, which has links and no cases. Use 'hopmark show' or 'hopmark report'.");
  }
  return results;
}

Results read_results(const std::string& path, Pooling pooling) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable) ? read_folder(path, pooling)
                                            : results_of(read_file(path), path, pooling);
}

}  // namespace hopmark
