#pragma once

#include <map>
#include <set>
#include <string>

#include "base/environment.hpp"
#include "protocol/records.hpp"

namespace hopmark {

// Keeps keys, tokens and passwords out of results, which people attach to public bug reports. It
// knows a secret by the name it is given to, and then finds the same value in any other text.
class Redactor {
 public:
  Redactor() = default;
  // Learns the secrets among the variables.
  explicit Redactor(const Variables& environment);

  void redact(Record& record);
  void redact_command(Words& words);
  [[nodiscard]] std::string scrubbed(std::string text) const;

  static bool names_secret(std::string_view name);

 private:
  void redact_values(std::map<std::string, std::string>& values);
  std::string hidden(const std::string& secret);
  std::string redacted_value(const std::string& name, std::string value);
  std::string redacted_word(const std::string& word);

  // Descending, so that a secret goes before any that it starts with.
  std::set<std::string, std::greater<>> secrets_;
};

}  // namespace hopmark
