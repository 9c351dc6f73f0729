#include "commands/report/page.hpp"

#include <fmt/format.h>

#include <span>
#include "base/environment.hpp"
#include "base/units.hpp"
#include "commands/report/cards.hpp"
#include "commands/report/conclusions.hpp"

namespace hopmark {
namespace {

std::string anchor_of(const std::string& section) {
  std::string anchor = lower_case(section);
  std::ranges::replace_if(
      anchor, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
  return anchor;
}

std::string paragraph(const std::string& text) {
  return text.empty() ? "" : "<p class=muted>" + escaped(text) + "</p>";
}

// Leaves out the columns that only the header fills.
std::string table_html(const std::vector<Words>& rows) {
  std::vector<bool> is_used(rows.front().size());
  for (const Words& row : std::span(rows).subspan(1)) {
    for (std::size_t column = 0; column < row.size(); ++column)
      is_used[column] = is_used[column] || !row[column].empty();
  }
  std::string html =
      "<details class=table open><summary>Table</summary><div class=scroll "
      "tabindex=0><table><thead>";
  for (const Words& row : rows) {
    html += &row == &rows[1] ? "<tbody><tr>" : "<tr>";
    for (std::size_t column = 0; column < is_used.size(); ++column) {
      if (is_used[column]) {
        html += (column == 0 || &row == rows.data() ? "<th>" : "<td>") +
                (column < row.size() ? escaped(row[column]) : "");
      }
    }
  }
  return html + "</table></div></details>";
}

std::string statements_html(const std::vector<Statement>& statements,
                            const std::map<CaseId, std::size_t>& card_of_case) {
  constexpr std::array levels{"finding", "doubt", "fine", "fact", "advice"};
  constexpr std::array tags{"✕ Finding", "? Doubt", "✓ Fine", "Result", "Advice"};
  constexpr std::size_t most_places = 12;
  constexpr std::size_t most_unfolded = 12;
  std::string html;
  for (std::size_t shown = 0; const Statement& each : statements) {
    if (shown == most_unfolded)
      html += fmt::format("</ul><details><summary>{} more</summary>", statements.size() - shown);
    if (shown == 0 || shown == most_unfolded) html += "<ul class='card remarks'>";
    ++shown;
    const auto level = static_cast<std::size_t>(each.level);
    html += fmt::format("<li><span class='tag {}'>{}</span><div><p>{}", levels.at(level),
                        each.tag.empty() ? tags.at(level) : each.tag, escaped(each.text));
    if (!each.section.empty())
      html += fmt::format(" <a href='#{}'>Details</a>", anchor_of(each.section));
    for (const auto& [text, id] :
         std::span(each.places).first(std::min(most_places, each.places.size()))) {
      html += card_of_case.contains(id)
                  ? fmt::format("<p><a href='#card-{}'>{}</a>", card_of_case.at(id), escaped(text))
                  : "<p>" + escaped(text);
    }
    if (each.places.size() > most_places)
      html += fmt::format("<p>and {} more", each.places.size() - most_places);
    html += "</div>";
  }
  return html.empty() ? ""
                      : html + (statements.size() > most_unfolded ? "</ul></details>" : "</ul>");
}

std::string provenance_html(const Collection::Source& source, std::size_t variant) {
  const record::Run& run = source.results.run.value();
  const Provenance found = provenance_of(source.results, variant);
  const auto memcpy_rate = source.floor.memcpy_bytes_per_s();
  const std::string label = source.results.variant_labels()[variant];
  std::string html = "<article class=card><h3>" +
                     escaped(source.name + (label.empty() ? "" : ": " + label)) + "</h3><dl>";
  for (const auto& [name, text] : std::initializer_list<std::pair<const char*, std::string>>{
           {"Library", found.library()},
           {"Library file", found.library_path()},
           {"Method", found.method},
           {"Started", run.started},
           {"Command", join_command(run.command)},
           {"Labels", join_command(as_assignments(source.results.labels()))},
           {"Launcher", found.launcher()},
           {"Ranks", found.ranks()},
           {"Hosts", found.hosts()},
           {"CPU", found.cpu()},
           {"GPU", found.gpu()},
           {"Kernel", join({found.kernels.begin(), found.kernels.end()}, ", ")},
           {"Binding", found.binding()},
           {"Variables", join_command(as_assignments(found.all_variables()))},
           {"memcpy", memcpy_rate ? format_rate(*memcpy_rate) : ""},
           {"Seed", source.results.is_imported ? "" : std::to_string(run.seed)},
           {"hopmark", run.hopmark},
           {"Notes", join(source.results.notes, "\n")}}) {
    if (!text.empty()) html += fmt::format("<dt>{}<dd>{}", name, escaped(text));
  }
  return html + "</dl></article>";
}

// The different values that `part` gives for the files' variants.
std::string distinct(const Collection& collection, const auto& part) {
  Words values;
  for (const Collection::Source& source : collection.sources) {
    for (std::size_t variant = 0; variant < source.results.variants.size(); ++variant) {
      const std::string value = part(source.results, provenance_of(source.results, variant));
      if (!value.empty() && std::ranges::count(values, value) == 0) values.push_back(value);
    }
  }
  return listed(values, 3);
}

Json sides_json(const Collection& collection) {
  Json sides = Json::array();
  for (const Collection::Side& side : collection.sides) {
    sides.push_back({{"label", side.label},
                     {"source", side.source->name},
                     {"library", side.provenance.library()},
                     {"baseline", side.baseline ? collection.sides[*side.baseline].label : ""}});
  }
  return sides;
}

}  // namespace

Page page_of(const Collection& collection, const CheckOutcome& checked, std::string title,
             const std::string& name) {
  std::vector<Card> cards = history_cards(collection);
  std::ranges::move(scan_cards(collection), std::back_inserter(cards));
  std::ranges::move(tuning_cards(collection), std::back_inserter(cards));
  std::ranges::move(profile_cards(collection), std::back_inserter(cards));
  std::ranges::move(curve_cards(collection, checked), std::back_inserter(cards));
  std::ranges::move(heat_cards(collection), std::back_inserter(cards));
  std::map<CaseId, std::size_t> card_of_case;
  for (std::size_t index = 0; index < cards.size(); ++index) {
    for (const CaseId id : cards[index].cases) card_of_case.emplace(id, index);
  }

  std::vector<std::pair<std::string, std::string>> sections;
  const auto add = [&](const std::string& section, const std::string& html) {
    const auto found = std::ranges::find(sections, section, &decltype(sections)::value_type::first);
    if (!html.empty())
      (found != sections.end() ? *found : sections.emplace_back(section, "")).second += html;
  };
  add("Failures", statements_html(failures_of(collection, true), {}));
  add("Broken limits", statements_html(broken_rules_of(collection, checked, true), card_of_case));
  Json plots = Json::array();
  for (Card& card : cards) {
    add(card.section,
        fmt::format(
            "<article class=card id=card-{}><div class=bar><h3>{}</h3></div>{}{}</article>\n",
            plots.size(), escaped(card.title), paragraph(card.subtitle), table_html(card.table)));
    plots.push_back(std::move(card.plot));
  }
  add("Advice for programmers",
      statements_html(broken_rules_of(collection, checked, false), card_of_case));
  add("Unsupported or doubtful", statements_html(failures_of(collection, false), {}));
  for (const Collection::Source& source : collection.sources) {
    for (std::size_t variant = 0; variant < source.results.variants.size(); ++variant)
      add("How it was measured", provenance_html(source, variant));
  }

  if (title.empty()) {
    title = distinct(collection,
                     [](const Results&, const Provenance& each) { return each.main_version(); });
  }
  if (title.empty()) title = "hopmark report";
  Words subtitle{
      "Communication benchmarks",
      distinct(collection, [](const Results&, const Provenance& each) { return each.hosts(); }),
      distinct(collection, [](const Results& each, const Provenance&) {
        return each.run->started.substr(0, 10);
      })};
  std::erase(subtitle, "");
  std::string body =
      fmt::format("<h1>{}</h1>{}<section id=conclusions aria-label=Conclusions>{}</section><nav>",
                  escaped(title), paragraph(join(subtitle, " · ")),
                  statements_html(conclusions_of(collection, checked), card_of_case));
  for (const auto& [section, html] : sections)
    body += fmt::format("<a href='#{}'>{}</a> ", anchor_of(section), escaped(section));
  body += "</nav>";
  for (const auto& [section, html] : sections) {
    const Benchmark* benchmark = find_benchmark(section);
    body += fmt::format("<section id='{}'><h2>{}</h2>{}{}</section>\n", anchor_of(section),
                        escaped(section), paragraph(benchmark != nullptr ? benchmark->summary : ""),
                        html);
  }
  body += paragraph(
      "A time is the median over launches, and a band is its 95% interval. The hardware floor is "
      "the time of one cache line between the two cores, plus one memcpy of the message; in GPU "
      "memory, one plain copy. MB is 10⁶ "
      "bytes. Made by hopmark " HOPMARK_VERSION ".");
  return {title,
          body,
          {{"name", name},
           {"sides", sides_json(collection)},
           {"systems", systems_json(collection)},
           {"plots", std::move(plots)}}};
}

}  // namespace hopmark
