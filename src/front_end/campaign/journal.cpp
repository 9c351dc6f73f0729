#include "campaign/journal.hpp"

#include <utility>

#include "base/error.hpp"
#include "output/terminal.hpp"

namespace hopmark {

void Journal::add(Record record) {
  redactor_.redact(record);
  results_.add(record);
  if (held_) return held_->push_back(std::move(record));
  store(record);
}

void Journal::release() {
  for (const Record& record : std::exchange(held_, {}).value_or(std::vector<Record>()))
    store(record);
}

void Journal::store(const Record& record) {
  try {
    if (!failure_) store_(record);
  } catch (const UserError&) {
    if (!defers_failures_) throw;
    failure_ = std::current_exception();
  }
}

void Journal::end(const std::string& reason, bool is_complete) {
  release();
  add(record::End{reason, is_complete, steady_seconds() - started_});
  if (failure_) std::rethrow_exception(failure_);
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
