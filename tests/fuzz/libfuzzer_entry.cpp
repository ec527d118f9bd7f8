#include <cstddef>
#include <cstdint>

#include "fuzz/fuzz.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  creel::fuzz::check_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
