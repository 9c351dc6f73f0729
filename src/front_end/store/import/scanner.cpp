#include "store/import/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/error.hpp"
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
  return join(split_at_blanks(text), " ");
}

// The length of one thing that a launcher, a log or a mail program puts before each line.
std::size_t prefix_length(std::string_view line) {
  for (const std::string_view stream : {"<stdout>:", "<stderr>:"}) {
    if (const auto at = line.find(stream); at != std::string_view::npos) return at + stream.size();
  }
  if (line.starts_with('>')) return 1;
  if (line.starts_with('[')) return line.find(']') + 1;
  const std::string_view word = line.substr(0, line.find(' '));
  const bool is_time = word.size() > 10 && word[4] == '-' && word[10] == 't';
  if (is_time || (word.ends_with(':') && !word.starts_with('#'))) return word.size();
  // A rank's number may touch the line that it labels.
  const auto colon = line.find_first_not_of("0123456789");
  return colon > 0 && colon != std::string_view::npos && line[colon] == ':' ? colon + 1 : 0;
}

// Takes the prefixes off `line`, and returns their punctuation, which a table's lines share.
std::string strip_prefixes(std::string& line) {
  std::string_view rest = line;
  while (const std::size_t length = prefix_length(rest)) rest = trim(rest.substr(length));
  std::string shape = line.substr(0, line.size() - rest.size());
  std::erase_if(shape, [](unsigned char c) { return std::ispunct(c) == 0; });
  line = std::string(rest);
  return shape;
}

// What launchers, batch systems and shells say when ranks have died.
bool tells_of_crash(const std::string& line) {
  constexpr std::array signs{"exited on signal",
                             "process received signal",
                             "bad termination",
                             "segmentation fault",
                             "caught signal",
                             "core dumped",
                             "mpi_abort was invoked",
                             "called mpi_abort",
                             "fatal error in",
                             "an error occurred in mpi",
                             "non-zero exit code",
                             "exited with non-zero",
                             "exiting improperly",
                             "srun: error",
                             "due to time limit",
                             "*** job",
                             "oom-kill",
                             "oom_kill",
                             "killed by signal",
                             "application terminated",
                             "job killed",
                             "test nccl failure",
                             "test cuda failure"};
  return std::ranges::any_of(
      signs, [&](const char* words) { return line.find(words) != std::string::npos; });
}

}  // namespace

std::string TableScanner::place() const { return fmt::format("{}, line {}", path_, line_number_); }

void TableScanner::start_table(TableHeading heading, const TableColumns& columns) {
  nccl_.close(found_);
  for (const auto& [name, setting] : shell_settings_) {
    if (!setting.empty()) heading.command.push_back(setting);
  }
  // One run of IMB prints many titles.
  if (command_ &&
      (titles_since_command_ <= 1 || command_->is_loop || within_ == Within::imb_table)) {
    append(heading.command, command_->launcher);
    // The variable of a loop may have another value each time.
    if (command_->is_loop && join(command_->launcher, "").find('$') != std::string::npos)
      heading.command.push_back(fmt::format("#{}", titles_since_command_));
  }
  found_.tables.push_back({std::move(heading), columns, place()});
  awaits_table_ = has_crashed_ = false;
}

bool TableScanner::read_heading(const std::string& text) {
  if (const auto columns = ImbHeadings::columns_of(text)) {
    within_ = Within::imb_table;
    start_table(imb_.take_heading(), *columns);
  } else if (const auto osu_columns = osu_.columns_of(text)) {
    within_ = osu_.is_repeat() ? Within::repeat : Within::osu_table;
    if (within_ == Within::osu_table) start_table(osu_.heading(*osu_columns), *osu_columns);
  } else {
    return false;
  }
  return true;
}

bool TableScanner::read_shell(const std::string& line) {
  if (const auto setting = read_shell_setting(line)) {
    shell_settings_[setting->first] = setting->second;
    return true;
  }
  const auto command = read_command(line);
  if (!command) return false;
  command_ = command;
  titles_since_command_ = 0;
  if (command->program.starts_with("osu_")) osu_.read_command(*command);
  within_ = Within::nothing;
  awaits_table_ = true;
  has_crashed_ = false;
  return true;
}

// Libraries often crash while finalizing, which costs no figure.
void TableScanner::note_crash() {
  if (std::exchange(has_crashed_, true)) return;
  if (!awaits_table_ && !nccl_.is_within_table() && found_.tables.back().is_whole() &&
      within_ != Within::imb_table) {
    found_.notes.push_back(place() + ": the program failed after its last size");
  } else {
    found_.gaps.push_back(place() + " tells of a crash");
  }
}

void TableScanner::read(std::string_view raw, std::size_t line_number, bool may_be_cut) {
  line_number_ = line_number;
  const std::string line = plain_text(raw.substr(0, longest_table_line));
  std::string text = lower_case(line);
  if (tells_of_crash(text)) note_crash();
  if (const auto startup =
          osu_.startup_in(text.substr(std::min(text.find("nprocs:"), text.size())))) {
    start_table(startup->first, {});
    found_.tables.back().rows.push_back(startup->second);
    return;
  }
  const std::string prefix = strip_prefixes(text);
  if (may_be_cut && text.starts_with('#')) return;
  if (nccl_.read(text, place(), found_)) return void(within_ = Within::nothing);

  const bool is_row = looks_like_row(text);
  if (read_heading(text)) {
    header_prefix_ = prefix;
  } else if (is_row && within_ == Within::nothing) {
    first_stray_row_ = first_stray_row_.value_or(place());
  } else if (const auto seen = osu_.read(text); seen == OsuHeadings::Seen::detail) {
    // OSU 7.1 to 7.3 name the datatype below the header.
    if (within_ != Within::osu_table || !text.starts_with("# datatype")) return;
    const TableColumns columns = found_.tables.back().columns;
    const bool had_rows = !found_.tables.back().rows.empty();
    if (!had_rows) found_.tables.pop_back();
    start_table(osu_.heading(columns), columns);
    found_.tables.back().may_be_empty = had_rows;
  } else if (imb_.read(text) || seen == OsuHeadings::Seen::title) {
    if (!text.starts_with("# number of")) ++titles_since_command_;
    within_ = Within::nothing;
    awaits_table_ = true;
  } else if (!is_row && read_shell(line)) {
    return;
  } else if ((within_ == Within::osu_table || within_ == Within::imb_table) &&
             (prefix.empty() || prefix == header_prefix_) &&
             read_row(text, may_be_cut, found_.tables.back()) == RowKind::cut_off) {
    found_.gaps.push_back(place() + " has a row that is cut off");
  }
}

Tables TableScanner::finish() {
  nccl_.close(found_);
  for (const Table& table : found_.tables) {
    if (table.rows.empty() && !table.may_be_empty)
      found_.gaps.push_back(table.place + " has a header without rows");
  }
  std::erase_if(found_.tables, [](const Table& table) { return table.rows.empty(); });
  if (first_stray_row_ && found_.tables.empty()) {
    throw UserError(*first_stray_row_ +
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
