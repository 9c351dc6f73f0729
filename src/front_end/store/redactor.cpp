#include "store/redactor.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>

#include "base/error.hpp"

namespace hopmark {
namespace {

constexpr std::string_view placeholder = "<redacted>";
// A shorter value, such as "1" or "yes", would be found in texts that have nothing to do with it.
constexpr std::size_t shortest_sought = 6;

// Hides the user and password of each URL, which ends at one of `ends`. A password may hold '/'
// and '@', so the login reaches to the last '@', and is told from a path by its ':'.
Words hide_logins(std::string& text, std::string_view ends) {
  Words passwords;
  for (auto start = text.find("://"); start != std::string::npos; start = text.find("://", start)) {
    start += 3;
    const std::size_t end = std::min({text.find_first_of(ends, start), text.size()});
    const std::string url = text.substr(start, end - start);
    const std::size_t colon = url.find(':');
    const std::size_t slash = url.find('/');
    const std::size_t at = url.rfind('@', colon < slash ? std::string::npos : slash);
    if (at == std::string::npos) {
      start += std::min(url.size(), slash);
      continue;
    }
    const std::size_t secret = colon < at ? colon + 1 : 0;
    passwords.push_back(url.substr(secret, at - secret));
    text.replace(start, at, placeholder);
  }
  return passwords;
}

// These pass a variable on by its name alone, so the word after that is no value. Nor is the
// "pass" of --unclear the name of a secret.
bool takes_bare_name(const std::string& option) {
  return option == "-x" || option.ends_with("envlist") || option == "--export" || option == "-u" ||
         option == "--unclear";
}

Words words_of_command(const std::string& command) {
  try {
    return split_command(command);
  } catch (const UserError&) {
    return split_at_blanks(command);  // a lone quote, as in a file's name
  }
}

}  // namespace

bool Redactor::names_secret(std::string_view name) {
  constexpr std::array anywhere{"token",      "secret",     "passw",
                                "passphrase", "credential", "cookie",
                                "authoriz",   "sshpass",    "precondition_transports"};
  constexpr std::array<std::string_view, 7> whole{"key",  "keys", "pass", "pw",
                                                  "auth", "jwt",  "pat"};
  std::string lower = lower_case(name);
  std::replace(lower.begin(), lower.end(), '-', '_');
  std::replace(lower.begin(), lower.end(), '.', '_');
  const Words parts = split(lower, '_');
  return std::any_of(anywhere.begin(), anywhere.end(),
                     [&](const char* part) { return lower.find(part) != std::string::npos; }) ||
         std::find_first_of(parts.begin(), parts.end(), whole.begin(), whole.end()) !=
             parts.end() ||
         lower.ends_with("_pwd") ||
         (lower.ends_with("key") && !lower.ends_with("_pkey") && !lower.ends_with("_rkey"));
}

Redactor::Redactor(const Variables& environment) {
  for (const auto& [name, value] : environment) {
    redacted_value(name, value);
  }
}

// Libraries' messages come line by line.
std::string Redactor::hidden(const std::string& secret) {
  for (const std::string& line : split(secret, '\n')) {
    if (line.size() >= shortest_sought && line != placeholder) secrets_.insert(line);
  }
  return std::string(placeholder);
}

std::string Redactor::scrubbed(std::string text) const {
  for (const std::string& secret : secrets_)
    boost::algorithm::replace_all(text, secret, placeholder);
  hide_logins(text, " \n");
  return text;
}

std::string Redactor::redacted_value(const std::string& name, std::string value) {
  if (names_secret(name)) return hidden(value);
  for (const std::string& password : hide_logins(value, "")) hidden(password);
  return value;
}

// Knows NAME=VALUE and --option=NAME=VALUE. A word with blanks may be a command itself, as that of
// --launcher is, and is taken apart as a shell would.
// NOLINTNEXTLINE(misc-no-recursion)
std::string Redactor::redacted_word(const std::string& word) {
  std::size_t start = 0;
  for (std::size_t equals = 0; (equals = word.find('=', start)) != std::string::npos;) {
    const std::string name = word.substr(start, equals - start);
    if (name.find_first_of(" \t") != std::string::npos) break;
    start = equals + 1;
    if (names_secret(name)) return word.substr(0, start) + hidden(word.substr(start));
  }
  const std::string rest = word.substr(start);
  Words inner = words_of_command(rest);
  if (inner.size() > 1 && inner.front().find("://") == std::string::npos) {
    const Words typed = inner;
    redact_command(inner);
    if (inner == typed) return word;
    // The placeholder itself is no reason for quotes.
    const std::string plain = "%redacted%";
    for (std::string& each : inner) boost::algorithm::replace_all(each, placeholder, plain);
    return word.substr(0, start) +
           boost::algorithm::replace_all_copy(join_command(inner), plain, placeholder);
  }
  return redacted_value("", word);
}

// A value may also follow its name, as after -genv, or several, as after --vary env.NAME.
// NOLINTNEXTLINE(misc-no-recursion)
void Redactor::redact_command(Words& words) {
  bool follows_secret_name = false;
  bool lists_values = false;
  std::string before;
  for (std::string& word : words) {
    const std::string typed = word;
    const bool is_option = typed.starts_with("--") || (typed.size() == 2 && typed[0] == '-');
    if (lists_values && is_option) follows_secret_name = lists_values = false;
    word = follows_secret_name ? hidden(typed) : redacted_word(typed);
    if (lists_values) continue;
    const std::string name = lower_case(typed.starts_with("--vary=") ? typed.substr(7) : typed);
    follows_secret_name = word == typed && name.find_first_of("=/ ") == std::string::npos &&
                          !name.ends_with(".jsonl") && !takes_bare_name(before) &&
                          names_secret(name);
    lists_values = follows_secret_name && name.starts_with("env.");
    before = typed;
  }
  for (std::string& word : words) word = scrubbed(word);
}

void Redactor::redact_values(std::map<std::string, std::string>& values) {
  for (auto& [name, value] : values)
    value = scrubbed(names_secret(name) ? hidden(value) : redacted_word(value));
}

void Redactor::redact(Record& record) {
  if (auto* run = std::get_if<record::Run>(&record)) {
    redact_command(run->command);
    if (run->labels) redact_values(*run->labels);
  } else if (auto* setup = std::get_if<record::Setup>(&record)) {
    redact_command(setup->launcher);
    if (setup->variant_name) {
      Words name{*setup->variant_name};
      redact_command(name);
      setup->variant_name = name.front();
    }
    redact_values(setup->environment);
  } else if (auto* failure = std::get_if<record::Failure>(&record)) {
    failure->detail = scrubbed(failure->detail);
  } else if (auto* note = std::get_if<record::Note>(&record)) {
    note->text = scrubbed(note->text);
  } else if (auto* search = std::get_if<record::Search>(&record);
             search != nullptr && search->failure) {
    search->failure = scrubbed(*search->failure);
  } else if (auto* link = std::get_if<record::Link>(&record); link != nullptr && link->detail) {
    link->detail = scrubbed(*link->detail);
  } else if (auto* stray = std::get_if<record::UnattributedFailure>(&record)) {
    stray->detail = scrubbed(stray->detail);
  } else if (auto* tuning = std::get_if<record::Tuning>(&record)) {
    for (auto& [name, value] : tuning->settings) value = scrubbed(redacted_value(name, value));
  } else if (auto* rule = std::get_if<record::Rule>(&record)) {
    rule->value = scrubbed(redacted_value(rule->variable, rule->value));
  } else if (auto* trial = std::get_if<record::Trial>(&record)) {
    trial->value = scrubbed(redacted_value(trial->variable, trial->value));
  } else if (auto* end = std::get_if<record::End>(&record)) {
    end->reason = scrubbed(end->reason);
  }
}

}  // namespace hopmark
