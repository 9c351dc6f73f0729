#include "formats/verdicts.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/property_tree/xml_parser.hpp>

#include "base/machine.hpp"
#include "protocol/json.hpp"
#include "protocol/records.hpp"

namespace hopmark {

namespace {

using Outcome = Verdicts::Test::Outcome;

// It keeps to both Ant's schema and Jenkins's.
void print_junit(std::ostream& out, const Verdicts& verdicts) {
  using boost::property_tree::ptree;
  const auto set = [](ptree& element, const std::string& attribute, const auto& value) {
    element.put("<xmlattr>." + attribute, valid_text(fmt::to_string(value)));
  };
  const auto count = [&](Outcome outcome) {
    return std::ranges::count(verdicts.tests, outcome, &Verdicts::Test::outcome);
  };
  ptree document;
  ptree& suite = document.add("testsuites.testsuite", "");
  set(suite, "name", "hopmark " + verdicts.command);
  set(suite, "package", "hopmark");
  set(suite, "id", 0);
  set(suite, "timestamp",
      (verdicts.started.empty() ? timestamp() : verdicts.started).substr(0, 19));
  set(suite, "hostname", host_name());
  set(suite, "tests", verdicts.tests.size());
  set(suite, "failures", count(Outcome::failed));
  set(suite, "errors", 0);
  set(suite, "skipped", count(Outcome::skipped));
  set(suite, "time", 0);
  suite.add("properties", "");
  for (const Verdicts::Test& test : verdicts.tests) {
    ptree& element = suite.add("testcase", "");
    set(element, "classname", test.group);
    set(element, "name", test.name.empty() ? test.group : test.name);
    set(element, "time", fmt::format("{:.9f}", test.time_s));
    if (test.outcome == Outcome::passed) continue;
    const bool has_failed = test.outcome == Outcome::failed;
    ptree& reason =
        element.add(has_failed ? "failure" : "skipped", has_failed ? valid_text(test.message) : "");
    set(reason, "message", test.message.substr(0, test.message.find('\n')));
    if (has_failed) set(reason, "type", verdicts.command);
  }
  Words lines = verdicts.headlines;
  append(lines, verdicts.remarks);
  suite.add("system-out", valid_text(join(lines, "\n")));
  suite.add("system-err", "");
  write_xml(out, document, boost::property_tree::xml_writer_make_settings<std::string>(' ', 1));
}

// Also what GitHub would make a link of, or a mention of somebody.
std::string as_markdown(const std::string& text) {
  std::string escaped;
  for (const char c : valid_text(std::string(trim(text)))) {
    if (std::string_view("\\`*_[]|~$!").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\n' ? ' ' : c;
  }
  for (const auto& [plain, safe] : {std::pair{"&", "&amp;"},
                                    {"#", "#&#8203;"},
                                    {"<", "&lt;"},
                                    {">", "&gt;"},
                                    {"@", "@&#8203;"},
                                    {"://", "\\://"},
                                    {"www.", "www\\."}})
    boost::replace_all(escaped, plain, safe);
  // At the start of a line these would begin a list or a heading.
  const std::size_t first = std::min(escaped.find_first_not_of("0123456789"), escaped.size());
  if (escaped.starts_with('-') || escaped.starts_with('+') || escaped.starts_with('#'))
    escaped.insert(0, "\\");
  if (first > 0 && (escaped.compare(first, 2, ". ") == 0 || escaped.compare(first, 2, ") ") == 0))
    escaped.insert(first, "\\");
  return escaped;
}

// A comment on GitHub holds 65,536 characters.
void print_markdown_table(std::ostream& out, const Words& header, const std::vector<Words>& rows) {
  constexpr std::size_t most_characters = 25'000;
  const auto line_of = [](Words cells) {
    std::ranges::transform(cells, cells.begin(), as_markdown);
    return "| " + join(cells, " | ") + " |\n";
  };
  std::string table = "\n" + line_of(header) + "|" + join(Words(header.size(), "---"), "|") + "|\n";
  std::size_t shown = 0;
  while (shown < rows.size() && table.size() < most_characters) table += line_of(rows[shown++]);
  out << table;
  if (shown < rows.size())
    out << fmt::format("\n… and {} more; `--format csv` lists all.\n", rows.size() - shown);
}

void print_markdown(std::ostream& out, const Verdicts& verdicts) {
  constexpr std::size_t most_remarks = 30;
  constexpr std::size_t longest_remark = 400;
  constexpr std::size_t most_unfolded = 25;
  out << "### hopmark " << verdicts.command << '\n';
  for (const std::string& headline : verdicts.headlines)
    out << "\n**" << as_markdown(headline) << "**\n";
  if (!verdicts.remarks.empty()) out << '\n';
  for (std::size_t index = 0; index < std::min(most_remarks, verdicts.remarks.size()); ++index)
    out << "- " << as_markdown(verdicts.remarks[index].substr(0, longest_remark)) << '\n';
  if (verdicts.remarks.size() > most_remarks)
    out << fmt::format("- … and {} more\n", verdicts.remarks.size() - most_remarks);
  if (!verdicts.notable_rows.empty())
    print_markdown_table(out, verdicts.header, verdicts.notable_rows);
  if (verdicts.other_rows.empty()) return;
  const bool is_folded =
      !verdicts.notable_rows.empty() || verdicts.other_rows.size() > most_unfolded;
  if (is_folded)
    out << fmt::format("\n<details><summary>{} more</summary>\n", verdicts.other_rows.size());
  print_markdown_table(out, verdicts.header, verdicts.other_rows);
  if (is_folded) out << "\n</details>\n";
}

}  // namespace

std::string valid_text(const std::string& text) {
  std::string valid = Json::parse(dump(printable(text)));
  for (const char* no_character : {"\xef\xbf\xbe", "\xef\xbf\xbf"})
    boost::replace_all(valid, no_character, "?");
  return valid;
}

void Verdicts::add_problems(const std::string& test, const Words& problems) {
  if (problems.empty()) return;
  tests.push_back({command, test, Outcome::failed, join(problems, "\n")});
  append(remarks, problems);
}

void Verdicts::add_blocked_gate() {
  tests.push_back({command, "the answer is clear", Outcome::failed, join(headlines, "\n")});
}

void print_verdicts(std::ostream& out, Format format, const Verdicts& verdicts) {
  (format == Format::junit ? print_junit : print_markdown)(out, verdicts);
}

}  // namespace hopmark
