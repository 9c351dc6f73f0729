// Each process writes a file of its own, so that it never waits for one that has no profiler. Its
// lines are those of record::Process, record::Calls and record::Traffic.
#pragma once

#include <atomic>

namespace hopmark::profiler {

extern std::atomic<bool> is_recording;

// Makes the file before MPI starts, so that a rank that is killed leaves a trace. Returns false if
// `hopmark profile` has named no folder, or the library is of another kind than the profiler.
bool announce_process(const void* caller);

// A program of sessions may do this several times. Each finish appends the counts since its start.
void start_recording();
void finish_recording(bool is_finalizing);

}  // namespace hopmark::profiler
