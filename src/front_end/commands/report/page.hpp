#pragma once

#include "commands/check/check.hpp"
#include "commands/report/collection.hpp"
#include "commands/report/document.hpp"

namespace hopmark {

// All text and tables are HTML, so that they show without JavaScript. `name` starts the names of
// the files that the page saves. Throws UserError.
Page page_of(const Collection& collection, const CheckOutcome& checked, std::string title,
             const std::string& name);

}  // namespace hopmark
