#include "store/import/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "base/error.hpp"
#include "base/units.hpp"
#include "store/import/rows.hpp"

namespace hopmark {
namespace {

constexpr std::size_t longest_table_line = 4096;

// With single blanks, and without what terminals and web pages add to a copy.
std::string plain_text(std::string_view raw) {
  std::string text = boost::algorithm::replace_all_copy(std::string(raw), "\u00a0", " ");
  for (auto at = text.find("\x1b["); at != std::string::npos; at = text.find("\x1b[", at)) {
    text.erase(at, std::min(text.find_first_not_of("0123456789;?", at + 2), text.size()) + 1 - at);
  }
  // Markdown escapes these.
  for (auto at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 1)) {
    if (text.find_first_of("#_*[]()<>.+-", at + 1) == at + 1) text.erase(at, 1);
  }
  return join(split_at_blanks(text), " ");
}

// The length of one thing that a launcher, a log or a mail program puts before each line.
std::size_t prefix_length(std::string_view line) {
  for (const std::string_view stream : {"<stdout>:", "<stderr>:"}) {
    if (const auto at = line.find(stream);
        at != std::string_view::npos && !looks_like_row(std::string(line)))
      return at + stream.size();
  }
  if (line.starts_with('>')) return 1;
  if (line.starts_with('[')) return line.find(']') + 1;
  const std::string_view word = line.substr(0, line.find(' '));
  const bool is_time = word.size() > 10 && word[4] == '-' && word[10] == 't';
  if (is_time || (word.ends_with(':') && !word.starts_with('#'))) return word.size();
  // Cray's launcher writes "host 0: ".
  if (const auto end = line.find_first_not_of("0123456789", word.size() + 1);
      end != std::string_view::npos && end > word.size() + 1 && line[end] == ':' &&
      is_letter(line[0]))
    return end + 1;
  // A rank's number may touch the line that it labels.
  const auto colon = line.find_first_not_of("0123456789");
  return colon > 0 && colon != std::string_view::npos && line[colon] == ':' ? colon + 1 : 0;
}

// The lines of a table share that of their prefixes.
std::string punctuation_of(std::string prefix) {
  std::erase_if(prefix, [](unsigned char c) { return std::ispunct(c) == 0; });
  return prefix;
}

}  // namespace

std::string TableScanner::place() const { return fmt::format("{}, line {}", path_, line_number_); }

void TableScanner::start_run(const std::string& title) {
  shell_.pass_title(title, surroundings_.has_text());
  if (shell_.certain_command() == nullptr) osu_.forget_command();
  surroundings_.clear_heading();
  within_ = Within::heading;
  awaits_table_ = true;
  is_same_run_ = has_crashed_ = has_failed_ = false;
}

std::size_t TableScanner::close_section(const Line& header) {
  surroundings_.add_heading(header.whole);
  header_prefix_ = punctuation_of(header.prefix);
  awaits_table_ = has_crashed_ = false;
  return surroundings_.close_section(std::exchange(is_same_run_, true));
}

void TableScanner::start_table(TableHeading heading, const TableColumns& columns,
                               std::size_t section) {
  nccl_.close(found_);
  heading.command = shell_.launcher();
  found_.tables.push_back({.heading = std::move(heading),
                           .columns = columns,
                           .place = place(),
                           .path = path_,
                           .section = section,
                           .traits = {{Trait::command, shared(shell_.lines())}}});
}

bool TableScanner::read_nccl(const Line& line) {
  using Seen = NcclReader::Seen;
  const Seen seen = nccl_.read(line.text, place(), found_);
  if (seen == Seen::nothing) return false;
  if (seen == Seen::title) start_run("nccl-tests");
  if (seen == Seen::title || seen == Seen::heading) surroundings_.add_heading(line.whole);
  if (seen == Seen::header) {
    NcclRun& run = nccl_.run();
    const std::size_t section = close_section(line);
    // Further processes of one launch print their headers too.
    if (within_ == Within::heading || run.traits.empty()) run.section = section;
    run.command = shell_.launcher();
    run.traits[Trait::command] = shared(shell_.lines());
    within_ = Within::nothing;
  } else if (seen == Seen::heading) {
    within_ = Within::heading;
  } else if (seen == Seen::row) {
    surroundings_.forget();
    error_after_rows_.reset();
  }
  return true;
}

bool TableScanner::read_header(const Line& line) {
  if (const auto columns = ImbHeadings::columns_of(line.text)) {
    within_ = Within::imb_table;
    start_table(imb_.take_heading(), *columns, close_section(line));
  } else if (const auto osu_columns = osu_.columns_of(line.text)) {
    within_ = osu_.is_repeat() ? Within::repeat : Within::osu_table;
    if (within_ == Within::osu_table)
      start_table(osu_.heading(*osu_columns), *osu_columns, close_section(line));
  } else {
    return false;
  }
  return true;
}

bool TableScanner::read_heading(const Line& line) {
  if (OsuHeadings::is_title(line.text)) start_run(line.text);
  const OsuHeadings::Seen seen = osu_.read(line.text);
  // OSU 7.1 to 7.3 name the datatype below the header.
  if (within_ == Within::osu_table && line.text.starts_with("# datatype")) {
    const TableColumns columns = found_.tables.back().columns;
    const std::size_t section = found_.tables.back().section;
    const bool had_rows = !found_.tables.back().rows.empty();
    if (!had_rows) found_.tables.pop_back();
    start_table(osu_.heading(columns), columns, section);
    found_.tables.back().may_be_empty = had_rows;
  }
  if (seen != OsuHeadings::Seen::nothing) return true;
  if (!imb_.read(line.text)) return false;
  // One run of IMB prints many titles.
  const bool goes_on = within_ == Within::imb_table && !surroundings_.has_text();
  if (!goes_on) start_run("IMB");
  surroundings_.clear_heading();
  within_ = Within::heading;
  awaits_table_ = true;
  return true;
}

bool TableScanner::read_table_row(const Line& line, bool may_be_cut) {
  if ((within_ != Within::osu_table && within_ != Within::imb_table) ||
      (!line.prefix.empty() && punctuation_of(line.prefix) != header_prefix_))
    return false;
  Table& table = found_.tables.back();
  const RowKind kind = read_row(line.text, may_be_cut, table);
  if (kind == RowKind::other_text) return false;
  if (kind == RowKind::cut_off) found_.gaps.push_back(place() + " has a row that is cut off");
  surroundings_.forget();
  error_after_rows_.reset();
  // Another process's message may touch the row.
  if (kind == RowKind::whole && table.rows.back().status == Status::ok)
    take_report(report_in(line.whole), line);
  return true;
}

// Libraries often crash while finalizing, which costs no figure.
void TableScanner::note_crash() {
  if (within_ == Within::heading) within_ = Within::nothing;
  if (std::exchange(has_crashed_, true)) return;
  if (!awaits_table_ && !nccl_.is_running() && !found_.tables.empty() &&
      found_.tables.back().is_whole() && within_ != Within::imb_table) {
    found_.late_crashes.push_back(place() + ": the program failed after its last size");
  } else {
    found_.gaps.push_back(place() + " tells of a crash");
  }
}

// OSU's line ends with "on message size 16."
void TableScanner::note_wrong_data(const Line& line) {
  const Words words = split_at_blanks(line.text.substr(0, line.text.find_last_not_of('.') + 1));
  if (within_ == Within::osu_table && words.size() > 1 && words[words.size() - 2] == "size") {
    std::vector<TableRow>& rows = found_.tables.back().rows;
    const auto row = std::ranges::find(rows, whole_number(words.back()), &TableRow::size);
    if (row != rows.end()) {
      row->status = Status::wrong;
      row->detail = failed_validation;
      return;
    }
  }
  found_.gaps.push_back(place() + " reports wrong data");
}

void TableScanner::take_report(Report report, const Line& line) {
  if (report >= Report::crash) nccl_.note_death();
  if (report == Report::wrong_data) note_wrong_data(line);
  if (report == Report::crash) note_crash();
  if (report == Report::failure) {
    // Each rank may say so.
    if (!has_failed_) found_.gaps.push_back(place() + " reports a failure");
    has_failed_ = has_crashed_ = true;
  }
  if (report != Report::error && report != Report::ended_job) return;
  if (report == Report::ended_job && !job_ended_) job_ended_ = place();
  if (!awaits_table_ && !error_after_rows_) error_after_rows_ = place();
  if (found_.errors.empty()) found_.errors.push_back(place() + " reports an error");
}

void TableScanner::read_other(const Line& line) {
  nccl_.read_other(lower_case(line.whole));
  if (shell_.read_launch(line.whole)) {
    const LoggedCommand* command = shell_.certain_command();
    osu_ = {};
    if (command != nullptr && command->program.starts_with("osu_")) osu_.read_command(*command);
    within_ = Within::nothing;
    awaits_table_ = true;
    has_crashed_ = has_failed_ = false;
    return;
  }
  if (shell_.read_setting(line.whole)) return surroundings_.add_text(line.whole);
  shell_.read_other(line.whole);
  if (const Report report = report_in(line.whole); report != Report::nothing) {
    take_report(report, line);
    surroundings_.add_message(line.whole);
  } else if (within_ == Within::heading && line.text.starts_with('#')) {
    surroundings_.add_heading(line.whole);
  } else {
    surroundings_.add_text(line.whole);
  }
}

void TableScanner::read(std::string_view raw, std::size_t line_number, bool may_be_cut) {
  line_number_ = line_number;
  if (line_number == 1) is_script_ = raw.starts_with("#!");
  Line line{plain_text(raw.substr(0, longest_table_line)), "", ""};
  if (line.whole.empty()) return;
  const std::string lower = lower_case(line.whole);
  if (const auto start = lower.find("nprocs:"); start != std::string::npos) {
    if (const auto startup = osu_.startup_in(lower.substr(start))) {
      start_table(startup->first, {}, close_section({}));
      found_.tables.back().rows.push_back(startup->second);
      within_ = Within::nothing;
      return;
    }
  }
  std::string_view rest = lower;
  while (const std::size_t length = prefix_length(rest)) rest = trim(rest.substr(length));
  line.prefix = lower.substr(0, lower.size() - rest.size());
  line.text = rest;
  // A launcher may label each piece of a row.
  if (const std::string label(trim(line.prefix)); !label.empty() && looks_like_row(line.text))
    boost::algorithm::replace_all(line.text, label, " ");
  // Half a heading could mislead, but the last lines of nccl-tests cannot.
  if (may_be_cut && rest.starts_with('#') && !rest.starts_with("# out of bounds values") &&
      !rest.starts_with("# avg bus"))
    return;

  if (read_nccl(line) || read_header(line)) return;
  const bool is_row = looks_like_row(line.text);
  if (is_row && within_ == Within::repeat) return;
  if (is_row && (within_ == Within::nothing || within_ == Within::heading))
    first_stray_row_ = first_stray_row_.value_or(place());
  if (!read_heading(line) && !read_table_row(line, may_be_cut)) read_other(line);
}

Tables TableScanner::finish() {
  nccl_.close(found_);
  if (is_script_ && found_.tables.empty()) return {};
  const bool ends_whole = !found_.tables.empty() && found_.tables.back().is_whole();
  if (const auto& error = job_ended_ ? job_ended_ : error_after_rows_; error && !ends_whole)
    found_.gaps.push_back(*error + " reports an error, and figures are missing");
  const std::vector<Traits> sections = surroundings_.finish();
  for (Table& table : found_.tables) {
    table.traits.insert(sections[table.section].begin(), sections[table.section].end());
    if (table.rows.empty() && !table.may_be_empty)
      found_.gaps.push_back(table.place + " has a header without rows");
  }
  std::erase_if(found_.tables, [](const Table& table) { return table.rows.empty(); });
  if (first_stray_row_ && found_.tables.empty()) {
    throw BareFigures(*first_stray_row_ +
                      ": these figures have no header that says what they are. Keep the lines that "
                      "OSU or IMB prints above them.");
  }
  if (first_stray_row_) {
    found_.notes.push_back(*first_stray_row_ +
                           ": left out figures under no header that hopmark knows");
  }
  return std::move(found_);
}

}  // namespace hopmark
