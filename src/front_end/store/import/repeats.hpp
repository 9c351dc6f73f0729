#pragma once

#include "results/results.hpp"
#include "store/import/table.hpp"
#include "store/pooling.hpp"

namespace hopmark {

// Tables of one case are repeats only if all their traits are equal. Gives the others axes that say
// how they differ, adds a note, and finds the tables that stop earlier than their like.
void keep_unlike_tables_apart(Tables& found, Pooling pooling);

Marks marks_of(const Table& table);

}  // namespace hopmark
