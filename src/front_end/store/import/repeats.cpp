#include "store/import/repeats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/units.hpp"
#include "store/import/file_names.hpp"
#include "store/merge.hpp"
#include "store/redactor.hpp"

namespace hopmark {
namespace {

using Group = std::vector<Table*>;

const Words& lines_of(const Table& table, Trait trait) {
  static const Words none;
  const auto found = table.traits.find(trait);
  return found == table.traits.end() ? none : *found->second;
}

// In the order of their first tables.
std::vector<Group> split_by(const Group& tables, const auto& key_of_table, const auto& is_less) {
  using Key = decltype(key_of_table(*tables.front()));
  std::map<Key, std::size_t, std::decay_t<decltype(is_less)>> places(is_less);
  std::vector<Group> groups;
  for (Table* table : tables) {
    const auto [entry, is_new] = places.try_emplace(key_of_table(*table), groups.size());
    (is_new ? groups.emplace_back() : groups[entry->second]).push_back(table);
  }
  return groups;
}

std::vector<Group> split_by_case(const Group& tables) {
  return split_by(
      tables, [](const Table& table) { return key_of(table.heading.which); }, std::less());
}

std::vector<Group> split_by_trait(const Group& tables, Trait trait) {
  return split_by(
      tables, [&](const Table& table) { return &lines_of(table, trait); },
      [](const Words* a, const Words* b) { return a != b && *a < *b; });
}

// A number goes with the word before it, as in "-ppn 4".
Words terms_of(const Words& line) {
  Words terms;
  bool takes_number = false;
  for (const std::string& word : line) {
    const bool is_number = is_digit(word[0]);
    if (is_number && takes_number) {
      terms.back() += " " + word;
    } else {
      terms.push_back(word);
    }
    takes_number = !is_number;
  }
  return terms;
}

void drop_what_all_have(std::vector<Words>& lists) {
  std::map<std::string, std::size_t> holders;
  for (const Words& list : lists) {
    for (const std::string& item : std::set(list.begin(), list.end())) ++holders[item];
  }
  for (Words& list : lists)
    std::erase_if(list, [&](const std::string& item) { return holders[item] == lists.size(); });
}

std::string shortened(const Words& terms) {
  constexpr std::size_t longest = 72;
  std::string text;
  for (const std::string& term : terms) {
    if (!text.empty() && text.size() + term.size() > longest) return text + " …";
    // Of a long path, the end says most.
    std::size_t start = term.size() - std::min(term.size(), longest);
    while (start > 0 && (term[start] & 0xc0) == 0x80) --start;
    text += (text.empty() ? "" : " ") + std::string(start > 0 ? "…" : "") + term.substr(start);
  }
  return text.empty() ? "plain" : printable(text);
}

// For each part, what not all of them have. No two are equal.
Words labels_of(const std::vector<Group>& parts, Trait trait) {
  std::vector<Words> lines;
  lines.reserve(parts.size());
  for (const Group& part : parts) lines.push_back(lines_of(*part.front(), trait));
  drop_what_all_have(lines);
  Redactor redactor;
  std::vector<Words> all_terms(parts.size());
  for (std::size_t part = 0; part < parts.size(); ++part) {
    for (const std::string& line : lines[part]) {
      Words words = split_at_blanks(line);
      redactor.redact_command(words);
      append(all_terms[part], terms_of(words));
    }
  }
  std::vector<Words> own_terms = all_terms;
  drop_what_all_have(own_terms);
  std::map<Words, std::size_t> holders;
  for (const Words& terms : own_terms) ++holders[terms];
  Words labels;
  std::map<std::string, std::size_t> uses;
  // As when each rank prints the same line.
  const bool differ_in_number = std::ranges::all_of(lines, &Words::empty);
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const std::string label =
        differ_in_number
            ? counted(lines_of(*parts[part].front(), trait).size(), "line", "lines")
            : shortened(holders[own_terms[part]] > 1 || trait == Trait::tool ? all_terms[part]
                                                                             : own_terms[part]);
    const std::size_t use = ++uses[label];
    labels.push_back(use > 1 ? fmt::format("{} ({})", label, use) : label);
  }
  return labels;
}

std::vector<Group> tell_apart(const std::vector<Group>& groups, const TraitName& name) {
  std::vector<Group> all_parts;
  for (const Group& group : groups) {
    const std::vector<Group> parts = split_by_trait(group, name.trait);
    all_parts.insert(all_parts.end(), parts.begin(), parts.end());
    if (parts.size() == 1) continue;
    const Words labels = labels_of(parts, name.trait);
    for (std::size_t part = 0; part < parts.size(); ++part) {
      for (Table* table : parts[part])
        table->heading.which.axes.emplace_back(name.axis, labels[part]);
    }
  }
  return all_parts;
}

// A log may lack the message of the crash that ended it.
void find_short_tables(const Group& group, Words& gaps) {
  const auto last_size = [](const Table* table) { return table->rows.back().size.value_or(0); };
  const std::int64_t longest = last_size(std::ranges::max(group, {}, last_size));
  for (const Table* table : group) {
    const bool should_go_on = table->heading.largest_size || last_size(table) < longest;
    if (table->is_whole() || !should_go_on) continue;
    gaps.push_back(
        fmt::format("{} has a table that stops at {} bytes", table->place, last_size(table)));
  }
}

// A folder may be one log cut into files, whose banner only the first has. Settings are none, and
// one line is rather a remark on that run.
void forgive_first_banner(const Group& group) {
  const std::vector<Group> parts = split_by_trait(group, Trait::banner);
  if (parts.size() != 2 || parts[0].front()->path != parts[0].back()->path) return;
  const Words first = lines_of(*parts[0].front(), Trait::banner);
  const SharedLines others = shared(lines_of(*parts[1].front(), Trait::banner));
  Words extra;
  std::ranges::set_difference(first, *others, std::back_inserter(extra));
  const bool greets =
      std::ranges::any_of(letter_runs(join(extra, " ")),
                          [](const std::string& word) { return is_among(word, "welcome login"); });
  if (!std::ranges::includes(first, *others) || join(extra, "").find('=') != std::string::npos ||
      (extra.size() < 2 && !greets))
    return;
  for (Table* table : parts[0]) {
    if (lines_of(*table, Trait::text) == first) table->traits[Trait::text] = others;
    table->traits[Trait::banner] = others;
  }
}

// A log that failed has had its serial number too.
void add_common_traits(const Group& group, const Words& failed_logs) {
  Words paths;
  for (const Table* table : group) paths.push_back(table->path);
  append(paths, failed_logs);
  const Words names = names_without_serials(paths);
  for (std::size_t index = 0; Table * table : group) {
    table->traits[Trait::tool] = shared({table->heading.tool});
    table->traits[Trait::validation] = shared({table->columns.validation ? "on" : "off"});
    table->traits[Trait::file] = shared({names[index++]});
  }
}

std::string differences_within(const Group& group) {
  constexpr std::size_t most_labels = 2;
  Words differences;
  std::set<Trait> told;
  for (const TraitName& name : trait_names) {
    // These mostly repeat what another has said.
    const bool is_echo = (name.trait == Trait::banner && !told.empty()) ||
                         (name.trait == Trait::text && told.contains(Trait::command)) ||
                         (name.trait == Trait::devices && told.contains(Trait::hosts));
    const std::vector<Group> parts = split_by_trait(group, name.trait);
    if (parts.size() == 1 || is_echo) continue;
    told.insert(name.trait);
    Words labels = labels_of(parts, name.trait);
    for (std::string& label : labels) label = label == "plain" ? "nothing" : "'" + label + "'";
    differences.push_back(fmt::format("{} ({})", name.in_words, listed(labels, most_labels)));
  }
  return listed(differences, differences.size());
}

}  // namespace

void keep_unlike_tables_apart(Tables& found, Pooling pooling) {
  constexpr std::size_t most_notes = 3;
  const bool was_complete = found.gaps.empty();
  Group all;
  for (Table& table : found.tables) all.push_back(&table);
  std::set<std::string> told;
  for (const Group& group : split_by_case(all)) {
    add_common_traits(group, found.failed_logs);
    forgive_first_banner(group);
    std::vector<Group> parts{group};
    for (const TraitName& name : trait_names) {
      // Tables of one command have the same sizes, whatever else differs.
      if (name.trait == Trait::file && was_complete) {
        for (const Group& part : parts) find_short_tables(part, found.gaps);
      }
      if (pooling == Pooling::repeats) parts = tell_apart(parts, name);
    }
    const std::string& benchmark = group.front()->heading.which.benchmark;
    if (parts.size() == 1 || told.size() == most_notes || !told.insert(benchmark).second) continue;
    found.notes.push_back(
        fmt::format("{} tables of {} count as {} cases, since they differ in their {}. If they are "
                    "repeats, add --pool",
                    group.size(), benchmark, parts.size(), differences_within(group)));
  }
}

// Messages come and go, and a banner is the same for a whole log.
Marks marks_of(const Table& table) {
  std::set<std::size_t> marks;
  for (const auto& [trait, lines] : table.traits) {
    if (trait == Trait::messages || trait == Trait::banner) continue;
    for (const std::string& line : *lines) {
      for (const std::string& term : terms_of(split_at_blanks(line)))
        marks.insert(std::hash<std::string>()(term));
    }
  }
  const Words& nodes = lines_of(table, Trait::nodes);
  return {{marks.begin(), marks.end()}, nodes.empty() ? 0 : whole_number(nodes[0]).value_or(0)};
}

}  // namespace hopmark
