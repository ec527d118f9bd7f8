#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace creel::bench {

/// The body of the tasks that Pool::post submits.
class Job {
 public:
  virtual void run(std::uint64_t id) = 0;

 protected:
  ~Job() = default;
};

/// The size of a flooded task's callable, in bytes.
enum class Capture { bytes_8, bytes_48, bytes_64, bytes_128, bytes_512 };

/// A pool under test. Each call is a whole loop, compiled against the pool's own API by PoolOf, so no virtual
/// call or wrapper stands between a task and the pool. Every task signs off with its id (see tally.hpp).
class Pool {
 public:
  virtual ~Pool() = default;

  /// Submits empty tasks with the ids from `first` up to `last`, which is left out.
  virtual void flood(std::uint64_t first, std::uint64_t last, Capture capture) = 0;
  /// Submits task 0 of `nodes`, each of which submits up to `fanout` children.
  virtual void tree(std::uint32_t nodes, std::uint32_t fanout) = 0;
  /// Submits `batch` tasks that return their ids and gets their futures, `batches` times. Returns the sum.
  [[nodiscard]] virtual std::uint64_t futures(std::size_t batches, std::size_t batch) = 0;
  /// Submits one task, which calls `job.run(id)`.
  virtual void post(Job& job, std::uint64_t id) = 0;
};

/// A C++ pool that creel is measured against. Its file is compiled only where its library is installed.
struct Peer {
  std::string version;  ///< Empty if the library does not say.
  std::unique_ptr<Pool> (*make)(std::size_t workers) = nullptr;
};

Peer asio_peer();
Peer folly_peer();
Peer moodycamel_peer();
Peer mutex_peer();
Peer taskflow_peer();
Peer tbb_peer();
/// As `tbb_peer`, but tasks too submit with `enqueue`.
Peer tbb_enqueue_peer();

}  // namespace creel::bench
