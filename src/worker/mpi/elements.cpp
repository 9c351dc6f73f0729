#include "mpi/elements.hpp"

#include <array>
#include <climits>

#include "base/units.hpp"
#include "catalog/datatype.hpp"

namespace hopmark::mpi {
namespace {

Elements committed(int count, Datatype type) {
  MPI_Type_commit(type.address());
  MPI_Datatype raw = type.get();
  return {count, raw, std::move(type)};
}

}  // namespace

Elements Elements::bytes(std::int64_t size) {
  if (size <= INT_MAX) return {static_cast<int>(size), MPI_BYTE};
  Datatype block;
  MPI_Type_contiguous(gibi, MPI_BYTE, block.address());
  const std::array counts{static_cast<int>(size / gibi), static_cast<int>(size % gibi)};
  const std::array<MPI_Aint, 2> places{0, size - size % gibi};
  const std::array<MPI_Datatype, 2> types{block.get(), MPI_BYTE};
  Datatype whole;
  MPI_Type_create_struct(size % gibi == 0 ? 1 : 2, counts.data(), places.data(), types.data(),
                         whole.address());
  return committed(1, std::move(whole));
}

Elements Elements::ints(std::int64_t size) { return {static_cast<int>(size / 4), MPI_INT}; }

Elements Elements::laid_out(const Case& which) {
  const ElementType element = element_type_of(which);
  const bool sums_ints = which.has(axis::call("reduce")) || which.has(axis::call("allreduce"));
  if (const std::int64_t count = which.number(axis::size) / bytes_of(element);
      (which.has(axis::datatype) || sums_ints) && count <= INT_MAX) {
    // The standard defines no sum of MPI_CHAR.
    const std::array<MPI_Datatype, 4> types{MPI_INT, MPI_FLOAT, MPI_DOUBLE, MPI_SIGNED_CHAR};
    return {static_cast<int>(count), types.at(static_cast<std::size_t>(element))};
  }
  if (!which.has(axis::stride)) return bytes(which.number(axis::size));
  const auto doubles = static_cast<int>(which.number(axis::size) / 8);
  const auto stride = static_cast<int>(which.number(axis::stride));
  if (which.has(axis::layout("packed"))) return {doubles, MPI_DOUBLE};
  Datatype type;
  if (which.has(axis::layout("vector"))) {
    MPI_Type_vector(doubles, 1, stride, MPI_DOUBLE, type.address());
    return committed(1, std::move(type));
  }
  MPI_Type_create_resized(MPI_DOUBLE, 0, MPI_Aint{8} * stride, type.address());
  return committed(doubles, std::move(type));
}

}  // namespace hopmark::mpi
