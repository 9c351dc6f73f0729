#include "launch/redactor.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>

namespace hopmark {
namespace {

constexpr std::string_view placeholder = "<redacted>";
// A shorter value, such as "1" or "yes", would be found in texts that have nothing to do with it.
constexpr std::size_t shortest_sought = 6;

// Hides the user and password of each URL.
void hide_logins(std::string& text) {
  for (auto start = text.find("://"); start != std::string::npos; start = text.find("://", start)) {
    start += 3;
    const std::size_t length = std::min(text.find_first_of("/ \n", start), text.size()) - start;
    const auto at = std::string_view(text).substr(start, length).rfind('@');
    if (at != std::string::npos) text.replace(start, at, placeholder);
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
    if (names_secret(name)) hidden(value);
  }
}

std::string Redactor::hidden(const std::string& secret) {
  if (secret.size() >= shortest_sought) secrets_.insert(secret);
  return std::string(placeholder);
}

std::string Redactor::scrubbed(std::string text) const {
  for (const std::string& secret : secrets_)
    boost::algorithm::replace_all(text, secret, placeholder);
  hide_logins(text);
  return text;
}

// Knows NAME=VALUE, --option=NAME=VALUE, and a value that follows its name, as after -genv.
std::string Redactor::redacted_word(const std::string& word, bool follows_secret_name) {
  if (follows_secret_name && !word.starts_with('-')) return hidden(word);
  for (std::size_t start = 0, equals = 0; (equals = word.find('=', start)) != std::string::npos;
       start = equals + 1) {
    const std::string name = word.substr(start, equals - start);
    if (name.find(' ') != std::string::npos) break;
    if (names_secret(name)) return word.substr(0, equals + 1) + hidden(word.substr(equals + 1));
  }
  return word;
}

// A word with blanks may be a command itself, as that of --launcher is.
// NOLINTNEXTLINE(misc-no-recursion)
void Redactor::redact_command(Words& words) {
  bool follows_secret_name = false;
  bool lists_values = false;
  for (std::string& word : words) {
    const std::string typed = word;
    word = redacted_word(typed, follows_secret_name);
    if (Words inner = split_at_blanks(word); inner.size() > 1) {
      const Words before = inner;
      redact_command(inner);
      if (inner != before) word = join(inner, " ");
    }
    if (lists_values && !typed.starts_with('-')) continue;
    const std::string name = lower_case(typed.starts_with("--vary=") ? typed.substr(7) : typed);
    follows_secret_name = word == typed && name.find_first_of("=/ ") == std::string::npos &&
                          !name.ends_with(".jsonl") && names_secret(name);
    lists_values = follows_secret_name && name.starts_with("env.");
  }
  for (std::string& word : words) word = scrubbed(word);
}

void Redactor::redact(Record& record) {
  if (auto* run = std::get_if<record::Run>(&record)) {
    redact_command(run->command);
  } else if (auto* setup = std::get_if<record::Setup>(&record)) {
    redact_command(setup->launcher);
    if (setup->variant_name) {
      Words name{*setup->variant_name};
      redact_command(name);
      setup->variant_name = name.front();
    }
    for (auto& [name, value] : setup->environment) {
      value = names_secret(name) ? hidden(value) : scrubbed(value);
    }
  } else if (auto* failure = std::get_if<record::Failure>(&record)) {
    failure->detail = scrubbed(failure->detail);
  } else if (auto* note = std::get_if<record::Note>(&record)) {
    note->text = scrubbed(note->text);
  } else if (auto* search = std::get_if<record::Search>(&record);
             search != nullptr && search->failure) {
    search->failure = scrubbed(*search->failure);
  } else if (auto* link = std::get_if<record::Link>(&record); link != nullptr && link->detail) {
    link->detail = scrubbed(*link->detail);
  } else if (auto* mishap = std::get_if<record::Mishap>(&record)) {
    mishap->detail = scrubbed(mishap->detail);
  } else if (auto* end = std::get_if<record::End>(&record)) {
    end->reason = scrubbed(end->reason);
  }
}

}  // namespace hopmark
