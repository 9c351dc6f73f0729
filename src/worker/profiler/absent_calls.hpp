#pragma once

namespace hopmark::profiler {

// A program may ask by a weak symbol whether its library has a function, as mpi4py does. Where only
// the profiler has it, this sets the symbol back to null. It does nothing if the library has all.
void hide_absent_calls(const void* caller);

}  // namespace hopmark::profiler
