// Asio's thread_pool, through asio::post, and from a task asio::defer, which takes no lock.

#include <asio/defer.hpp>
#include <asio/post.hpp>
#include <asio/thread_pool.hpp>
#include <asio/version.hpp>

#include "bench/pools/pool_of.hpp"

namespace creel::bench {
namespace {

class AsioPool {
 public:
  explicit AsioPool(std::size_t workers) : pool_(workers) {}

  template <class F>
  void execute(F&& task) {
    asio::post(pool_, std::forward<F>(task));
  }

  template <class F>
  void spawn(F task) {
    asio::defer(pool_, task);
  }

 private:
  asio::thread_pool pool_;
};

}  // namespace

Peer asio_peer() {
  return {std::to_string(ASIO_VERSION / 100000) + '.' + std::to_string(ASIO_VERSION / 100 % 1000),
          make_pool<AsioPool>};
}

}  // namespace creel::bench
