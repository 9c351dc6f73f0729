#include "run/journal.hpp"

#include "launch/transcript.hpp"
#include "report/output.hpp"

namespace hopmark {

void Journal::add(Record record) {
  redactor_.redact(record);
  results_.add(record);
  writer_.append(record);
}

void Journal::note(const std::string& text) {
  constexpr std::size_t most_notes = 50;
  if (noted_.size() == most_notes || !noted_.insert(without_numbers(text)).second) return;
  add(record::Note{text});
  // `doctor` makes several runs.
  static std::set<std::string> printed;
  if (!printed.insert(text).second) return;
  progress_.clear();
  print_note(results_.notes.back());
}

}  // namespace hopmark
