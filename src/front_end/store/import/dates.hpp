#pragma once

#include "store/import/numbered_line.hpp"

namespace hopmark {

// Hides dates and times of day, with the words that belong to them.
void hide_dates(NumberedLine& line);
// In English, and also where no date stands beside them.
void hide_weekdays(NumberedLine& line);

}  // namespace hopmark
