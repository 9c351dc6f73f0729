#include "commands/report/document.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/error.hpp"
#include "base/machine.hpp"

asm(".pushsection .rodata\n"
    "hopmark_page: .incbin \"" PAGE_PATH
    "\"\n"
    ".byte 0\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden")))
const char hopmark_page[];  // NOLINT(modernize-avoid-c-arrays)

namespace hopmark {

namespace fs = std::filesystem;

std::string escaped(std::string text) {
  boost::replace_all(text, "&", "&amp;");
  boost::replace_all(text, "<", "&lt;");
  return text;
}

bool is_page(const std::string& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent) &&
         std::string_view(hopmark_page).starts_with(first_line(path) + "\n");
}

void require_replaceable(const std::string& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent) || fs::is_empty(path, absent) || is_page(path)) return;
  throw UserError(path +
                  " exists, and is no page of hopmark's. Choose another name with -o, or overwrite "
                  "it with --force.");
}

void write_page(const std::string& path, const Page& page) {
  // With no '<' in it, no text from a file can end the script element that holds the data.
  const std::string json = boost::algorithm::replace_all_copy(dump(page.data), "<", "\\u003c");

  const bool is_plain = !fs::is_symlink(path) && (fs::is_regular_file(path) || !fs::exists(path));
  const std::string draft = is_plain ? fmt::format("{}.{}.part", path, getpid()) : path;
  std::ofstream file(draft, std::ios::binary);
  std::string_view rest = hopmark_page;
  for (const std::string& part : {escaped(page.title), page.body, json}) {
    constexpr std::string_view slot = "{{slot}}";
    file << rest.substr(0, rest.find(slot)) << part;
    rest.remove_prefix(rest.find(slot) + slot.size());
  }
  file << rest;
  file.close();
  if (file && (!is_plain || std::rename(draft.c_str(), path.c_str()) == 0)) return;
  const std::string cause = std::strerror(errno);
  if (is_plain) unlink(draft.c_str());
  throw UserError(fmt::format("cannot write {}: {}. Name another file with -o.", path, cause));
}

}  // namespace hopmark
