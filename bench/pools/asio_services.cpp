// Asio's strand and steady_timer, on its thread_pool.

#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <asio/strand.hpp>
#include <asio/thread_pool.hpp>
#include <utility>

#include "bench/services.hpp"

namespace creel::bench {
namespace {

// Naming the executor spares Asio the type erasure of its default.
using PoolExecutor = asio::thread_pool::executor_type;
using Timer = asio::steady_timer::rebind_executor<PoolExecutor>::other;

class AsioStrand {
 public:
  explicit AsioStrand(asio::thread_pool& pool) : strand_(pool.get_executor()) {}

  template <class F>
  void execute(F task) {
    asio::post(strand_, task);
  }

 private:
  asio::strand<PoolExecutor> strand_;
};

}  // namespace

void strands_on_asio(Meter& meter, std::size_t workers, StrandShape shape) {
  asio::thread_pool pool(workers);
  flood_strands<AsioStrand>(meter, pool, shape);
}

void timers_on_asio(Meter& meter, std::size_t workers) {
  asio::thread_pool pool(workers);
  schedule_and_cancel(meter, [&](std::chrono::nanoseconds delay, SignsOffWhenFreed payload) {
    Timer timer(pool.get_executor(), delay);
    timer.async_wait([payload = std::move(payload)](const asio::error_code&) {});
    return timer;
  });
}

}  // namespace creel::bench
