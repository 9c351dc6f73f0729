#include "campaign/journal.hpp"

#include "output/terminal.hpp"

namespace hopmark {

void Journal::add(Record record) {
  redactor_.redact(record);
  results_.add(record);
  store_(record);
}

void Journal::note(const std::string& text) {
  constexpr std::size_t most_notes = 50;
  if (results_.notes.size() == most_notes || !noted_.learn(text)) return;
  add(record::Note{text});
  // `doctor` makes several runs.
  static NoteDeduplicator printed;
  if (!printed.learn(text)) return;
  progress_.clear();
  print_note(results_.notes.back());
}

}  // namespace hopmark
