#pragma once

#include <cstddef>
#include <cstdint>

namespace hopmark {

// Where a case's buffers lie. Kernels hand its addresses to the library, and fill, poison and check
// them only through `Message`, which goes through `load` and `store`. So the CPU need not be able
// to reach them, unless the timed loop itself polls, stamps or packs the payload.
class Memory {
 public:
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  virtual ~Memory() = default;

  // Page-aligned, and valid until a call that asks for more. One visit after another uses the same
  // pages, since fresh ones would cost more time than its measurement.
  virtual std::uint8_t* take(std::int64_t bytes) = 0;
  virtual void release() = 0;

  // The bytes at `address`, where the CPU can read and change them until the next call.
  virtual std::uint8_t* load(std::uint8_t* address, std::int64_t bytes) = 0;
  // Puts back what was loaded last. The library sees the changes once this returns.
  virtual void store(std::uint8_t* address, std::int64_t bytes) = 0;
  // As `load`, for bytes that will all be overwritten.
  virtual std::uint8_t* draft(std::uint8_t* address, std::int64_t bytes) {
    return load(address, bytes);
  }

  // More of the same kind, for a window. Null where the library's own allocation will do.
  virtual Memory* second() { return nullptr; }
  // Precedes each batch: brings pages that can migrate back to where they belong.
  virtual void settle() {}
  // Precedes the first use of its addresses by a further thread.
  virtual void enter_thread() {}
  // Whether the CPU cannot touch the address, because it is this memory's. For a signal handler.
  [[nodiscard]] virtual bool forbids(const void* /*address*/) const { return false; }
};

class HostMemory final : public Memory {
 public:
  ~HostMemory() override { release(); }

  std::uint8_t* take(std::int64_t bytes) override;
  void release() override;
  std::uint8_t* load(std::uint8_t* address, std::int64_t /*bytes*/) override { return address; }
  void store(std::uint8_t* /*address*/, std::int64_t /*bytes*/) override {}

 private:
  void* memory_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace hopmark
