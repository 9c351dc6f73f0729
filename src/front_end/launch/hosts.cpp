#include "launch/hosts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "base/error.hpp"
#include "base/units.hpp"
#include "store/line_reader.hpp"

namespace hopmark {
namespace {

constexpr std::size_t longest_name = 255;

void require_few(std::size_t hosts) {
  if (hosts > max_hosts) {
    throw UserError(
        fmt::format("there are more hosts than the limit of {}. Name fewer.", max_hosts));
  }
}

[[noreturn]] void refuse_list(std::string_view list) {
  throw UserError(fmt::format("'{}' is not a list of host names. Write A,B or node[01-04,07].",
                              list.substr(0, longest_name)));
}

// "01-03,7" gives 01, 02, 03 and 7.
Words numbers_in(std::string_view ranges, std::string_view item) {
  Words numbers;
  for (const std::string& range : split(ranges, ',')) {
    const Words ends = split(range, '-');
    const auto first = whole_number(ends.front());
    const auto last = whole_number(ends.back());
    if (ends.size() > 2 || !first || !last || *first > *last) refuse_list(item);
    require_few(numbers.size() + static_cast<std::size_t>(*last - *first));
    for (std::int64_t step = 0; step <= *last - *first; ++step)
      numbers.push_back(fmt::format("{:0{}}", *first + step, ends.front().size()));
  }
  return numbers;
}

Words expand(std::string_view item) {
  Words names{""};
  for (std::string_view rest = item; !rest.empty();) {
    const bool is_range = rest.front() == '[';
    const std::size_t end = rest.find(is_range ? ']' : '[');
    if (is_range && end == std::string_view::npos) refuse_list(item);
    const Words parts = is_range ? numbers_in(rest.substr(1, end - 1), item)
                                 : Words{std::string(rest.substr(0, end))};
    require_few(names.size() * parts.size());
    Words longer;
    for (const std::string& name : names) {
      for (const std::string& part : parts) longer.push_back(name + part);
    }
    names = std::move(longer);
    if (names.back().size() > longest_name) refuse_list(item);
    rest.remove_prefix(std::min(rest.size(), is_range ? end + 1 : end));
  }
  // A launcher hands the name to ssh and to a shell.
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("-_.@").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (names.front().starts_with('-') || !std::ranges::all_of(names.front(), is_plain))
    refuse_list(item);
  return names;
}

class HostSet {
 public:
  void add_list(std::string_view list) {
    bool is_in_range = false;
    for (std::size_t start = 0, end = 0; end <= list.size(); ++end) {
      const char c = end < list.size() ? list[end] : ',';
      if (c == '[' || c == ']') is_in_range = c == '[';
      if (end < list.size() &&
          (is_in_range || (c != ',' && std::isspace(static_cast<unsigned char>(c)) == 0)))
        continue;
      if (end > start) add(expand(list.substr(start, end - start)));
      start = end + 1;
    }
  }

  Words hosts;

 private:
  void add(const Words& names) {
    for (const std::string& name : names) {
      if (seen_.insert(lower_case(name)).second) hosts.push_back(name);
    }
    require_few(hosts.size());
  }

  std::unordered_set<std::string> seen_;
};

}  // namespace

Words parse_host_list(std::string_view list) {
  HostSet set;
  set.add_list(list);
  if (set.hosts.empty()) refuse_list(list);
  return set.hosts;
}

Words read_host_file(const std::string& path) {
  HostSet set;
  LineReader lines(path, "host names");
  while (const auto line = lines.next()) {
    // "slots=4" and ":4" count a host's slots, which hopmark does itself.
    std::string text = join(split(line->substr(0, line->find('#')), '='), "=");
    for (auto colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon)) {
      const std::size_t length =
          std::min(text.find_first_not_of("0123456789", colon + 1), text.size()) - colon;
      if (length == 1) break;
      text.erase(colon, length);
    }
    Words words = split_at_blanks(text);
    std::erase_if(words,
                  [](const std::string& word) { return word.find('=') != std::string::npos; });
    try {
      if (words.size() > 1 &&
          !std::all_of(words.begin(), words.end() - 1,
                       [](const std::string& word) { return word.ends_with(','); })) {
        throw UserError(fmt::format(
            "'{}' is several words. Write one host on each line, and # before a comment.",
            line->substr(0, longest_name)));
      }
      set.add_list(join(words, ""));
    } catch (const UserError& error) {
      lines.refuse(error.what());
    }
  }
  if (set.hosts.empty()) throw UserError(path + " names no host. Write one on each line.");
  return set.hosts;
}

}  // namespace hopmark
