#pragma once

#include <cstdint>

// Stands in for NVIDIA's driver, and for an MPI library's support of it. The environment says:
//
//   STAND_IN_GPUS      how many there are (2). CUDA_VISIBLE_DEVICES hides some
//   STAND_IN_FREE      the bytes that each has free (8 GiB)
//   STAND_IN_UNAWARE   the MPI library is left to say whether it takes addresses on a GPU
//   STAND_IN_RAW       the name of an MPI function that gets such addresses as they are
//   STAND_IN_DELAY_US  by which a send from such an address is slowed
//   STAND_IN_WINDOWS   it says where each window lies
//
// It prints a line with BROKEN where it is used against the driver's rules.
namespace stand_in {

// For an address on a GPU, where its bytes are kept; any other value as it is.
std::uintptr_t translated(std::uintptr_t value);
// Complains unless all copies have landed, and managed pages are on the GPU.
void require_settled(std::uintptr_t address);
void require_context();

}  // namespace stand_in
