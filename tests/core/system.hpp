#pragma once

// Counts, and on demand refuses, what the program asks of the system: threads, mappings and heap memory.

#include <cstddef>
#include <cstdint>

namespace creel::test {

enum class Resource { threads, mappings, heap };

/// While this lives, the calling thread is granted `granted` requests, and then refused `refused`.
class Shortage {
 public:
  explicit Shortage(Resource resource, std::size_t granted = 0, std::size_t refused = SIZE_MAX) noexcept;
  Shortage(const Shortage&) = delete;
  Shortage& operator=(const Shortage&) = delete;
  ~Shortage();

  /// Whether a request has been refused.
  [[nodiscard]] bool struck() const noexcept { return struck_; }
  /// Whether to refuse this request.
  [[nodiscard]] bool refuses(Resource resource) noexcept;

 private:
  Resource resource_;
  std::size_t granted_;
  std::size_t refused_;
  bool struck_ = false;
};

/// The requests for heap memory and mappings so far, by all threads.
[[nodiscard]] std::size_t allocations();
/// The blocks from `operator new`, and the mappings, that have not been given back.
[[nodiscard]] std::ptrdiff_t live_blocks();

}  // namespace creel::test
