#pragma once

#include <deque>

#include "commands/history/events.hpp"

// Tells the machine from the software.
namespace hopmark::history {

// Notes how much of a change in the times stays once a move of the cores is taken out, where that
// differs from what the plots show.
void add_measured_ratios(Event& event, double threshold);

// A cache line's time before and after, in words; empty unless the cores moved with the event.
std::string move_of_cores(const Event& event);

// Marks the changes in a variant's times that the ratio to another variant does not show.
void mark_shared(Event& event, const std::deque<System>& systems);

}  // namespace hopmark::history
