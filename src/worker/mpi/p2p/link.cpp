#include "mpi/p2p/link.hpp"

#include <climits>
#include <cmath>

#include "catalog/memory.hpp"

namespace hopmark::mpi {
namespace {

Slots slots_of(const MpiInputs& inputs, int thread) {
  const MessageSlots slots(inputs.which, inputs.cache_bytes);
  std::uint8_t* all =
      inputs.memory.take(std::llround(MessageSlots::footprint(inputs.which, inputs.cache_bytes)));
  return {slots, inputs.memory, all + thread * slots.total_bytes()};
}

}  // namespace

Link::Link(const MpiInputs& inputs, MPI_Comm own_communicator, int thread)
    : Elements(laid_out(inputs.which)),
      which(inputs.which),
      cache_bytes(inputs.cache_bytes),
      communicator(own_communicator),
      peer(inputs.team.peer()),
      source(which.has(axis::source("any")) ? MPI_ANY_SOURCE : peer),
      tag(1 + thread),
      side(inputs.team.is_in_first_half() ? 0 : 1),
      slots(slots_of(inputs, thread)) {
  if (!which.has(axis::mode("buffered"))) return;
  int packed = 0;
  MPI_Pack_size(count, type, communicator, &packed);
  // Twice those in flight: the library may not yet have released messages that were answered.
  const std::int64_t needed = 2 * slots.depth() * (std::int64_t{packed} + MPI_BSEND_OVERHEAD);
  if (static_cast<double>(needed) > MessageSlots::attached_bytes(which)) {
    throw Unsupported("the library needs more than 1 KiB beside each buffered message");
  }
  // The library packs into this buffer with the CPU.
  MPI_Buffer_attach(lies_on_gpu(which) ? attached_.take(needed) : slots.at(slots.count()),
                    static_cast<int>(needed));
}

Link::~Link() {
  void* memory = nullptr;
  int attached = 0;
  if (which.has(axis::mode("buffered"))) MPI_Buffer_detach(&memory, &attached);
}

}  // namespace hopmark::mpi
