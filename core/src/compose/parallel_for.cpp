// A loop is cut into grains, and each participant begins with an equal share of them. It takes grains from
// the front of its own share, which costs no traffic between CPUs, and then steals the back half of
// another's. The caller never waits for a helper that has not begun, and so a loop can run on the pool's own
// worker.

#include <creel/parallel_for.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <new>
#include <utility>

#include <creel/cpus.hpp>
#include <creel/detail/box.hpp>
#include <creel/sync/platform.hpp>

#include "core/src/compose/shares.hpp"
#include "queues/src/sync/spin.hpp"

namespace creel::detail {
namespace {

/// More grains even out an uneven loop, and cost an atomic operation each.
constexpr std::uint64_t grains_each = 32;
/// A long loop gets more, of about this many indices.
constexpr std::uint64_t long_grain = 4096;
constexpr std::uint64_t most_grains = 1 << 20;

std::size_t workers_of(const Pool& pool) {
  const Pool::Sizes sizes = pool.sizes();
  if (sizes.core >= sizes.max) return sizes.core;
  auto& cpus = sync::process_wide<sync::Atomic<std::size_t>>();
  if (cpus.load(sync::relaxed) == 0) cpus.store(usable_cpus(), sync::relaxed);
  return std::clamp(cpus.load(sync::relaxed), sizes.core, sizes.max);
}

// The helpers of loops that have ended still take room in the queue, so their number is bounded: tightly if
// every worker is busy, and loosely while one is on its way to clear them.
bool clogged(Pool& pool) noexcept {
  constexpr std::size_t most_unhelped = 64;
  const std::size_t unhelped = pool.unhelped_loops().load(sync::relaxed);
  if (unhelped == 0) return false;
  if (unhelped >= most_unhelped) return true;
  const Stats stats = pool.stats();
  return stats.active >= stats.pool_size;
}

class Loop;

/// What lets a helper into a loop that is still running. It outlives the loop if a helper is still queued.
class Entrance {
 public:
  /// The caller has the first reference.
  static Entrance* make(Loop& loop) {
    const Box box = Box::allocate(sizeof(Entrance), alignof(Entrance));
    return ::new (box.data()) Entrance(box, loop);
  }

  void retain() noexcept { references_.fetch_add(1, sync::relaxed); }
  void release() noexcept {
    // Release, then acquire: every use comes before the memory is freed.
    if (references_.fetch_sub(1, sync::release) != 1) return;
    static_cast<void>(references_.load(sync::acquire));
    if (const std::shared_ptr<Pool> pool = unhelped_in_.lock()) {
      pool->unhelped_loops().fetch_sub(1, sync::relaxed);
      sync::note_release(pool.get());
    }
    const Box box = box_;
    std::destroy_at(this);
    box.free();
  }

  /// Null once closed.
  [[nodiscard]] Loop* enter() noexcept {
    for (std::uint32_t word = 0; (word & closed) == 0;) {
      if (word_.compare_exchange(word, (word | entered) + one_inside, sync::relaxed)) return &loop_;
    }
    return nullptr;
  }

  void leave() noexcept {
    cpu_.store(sync::current_cpu(), sync::relaxed);
    // Release: what the body did, to `close`.
    if (word_.fetch_sub(one_inside, sync::release) == (one_inside | entered | closed | sleeper))
      sync::futex_wake(&word_);
  }

  /// Waits for those who are inside.
  void close(Pool& pool) noexcept {
    const std::uint32_t before = word_.fetch_add(closed, sync::acquire);
    if (before == 0 && references_.load(sync::relaxed) > 1) {
      unhelped_in_ = pool.weak_from_this();
      pool.unhelped_loops().fetch_add(1, sync::relaxed);
    }
    if (before < one_inside) return;
    auto& spinner = sync::per_thread<sync::Spinner>();
    if (spinner.spin([this] { return word_.load(sync::acquire) < one_inside; })) return;
    const sync::Time since = sync::now();
    for (std::uint32_t word = 0; (word = word_.fetch_or(sleeper, sync::acquire)) >= one_inside;)
      sync::futex_wait(word_, word | sleeper, sync::Time::max());
    spinner.slept(since, cpu_.load(sync::relaxed));
  }

 private:
  static constexpr std::uint32_t closed = 1;
  static constexpr std::uint32_t sleeper = 2;
  static constexpr std::uint32_t entered = 4;
  static constexpr std::uint32_t one_inside = 8;

  Entrance(Box box, Loop& loop) noexcept : box_(box), loop_(loop) {}

  Box box_;
  Loop& loop_;
  std::weak_ptr<Pool> unhelped_in_;
  sync::Atomic<std::uint32_t> word_;
  sync::Atomic<std::uint32_t> references_{1};
  sync::Atomic<std::uint32_t> cpu_;  // Of the last to leave.
};

struct Release {
  void operator()(Entrance* entrance) const noexcept { entrance->release(); }
};
using EntranceHold = std::unique_ptr<Entrance, Release>;

class alignas(sync::padding) Loop {
 public:
  Loop(Pool& pool, std::uint64_t count, std::uint32_t participants, LoopBody& body)
      : pool_(pool),
        body_(body),
        count_(count),
        grain_((count - 1) / std::clamp(count / long_grain, grains_each * participants, most_grains) + 1),
        shares_(participants, static_cast<std::uint32_t>((count - 1) / grain_ + 1)),
        entrance_(Entrance::make(*this)) {}

  void run() {
    take_part(0);
    entrance_->close(pool_);
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  // Helpers invite each other down a binary tree, so a loop that nobody joins leaves two tasks at most.
  void invite(std::uint32_t participant) {
    if (participant >= shares_.size()) return;
    OfferOf offer([&] {
      entrance_->retain();
      return package(pool_, [entrance = EntranceHold(entrance_.get()), participant] {
        Loop* loop = entrance->enter();
        if (loop == nullptr) return;
        loop->take_part(participant);
        entrance->leave();
      });
    });
    static_cast<void>(pool_.try_execute(offer, 0, sync::Deadline::past()));
  }

  void take_part(std::uint32_t participant) noexcept try {
    bool invited = false;
    for (std::uint32_t grain = 0; !failed_.load(sync::relaxed);) {
      if (!invited && (participant != 0 || !clogged(pool_))) {
        invite(2 * participant + 1);
        invite(2 * participant + 2);
        invited = true;
      }
      if (!shares_.take(participant, grain)) return;
      const std::uint64_t begin = grain * grain_;
      body_.run(begin, begin + std::min(grain_, count_ - begin));
    }
  } catch (...) {
    if (failed_.exchange(true, sync::relaxed)) return pool_.report(std::current_exception());
    error_ = std::current_exception();
  }

  Pool& pool_;
  LoopBody& body_;
  std::uint64_t count_;
  std::uint64_t grain_;
  Shares shares_;
  EntranceHold entrance_;
  sync::Atomic<bool> failed_;
  std::exception_ptr error_;  // Written by whoever sets `failed_`.
};

}  // namespace

void run_loop(Pool& pool, std::uint64_t count, LoopBody& body) {
  const std::uint64_t others = std::min<std::uint64_t>(workers_of(pool), most_grains / grains_each - 1) -
                               (pool.on_own_worker() ? 1 : 0);
  if (count == 1 || others == 0) return body.run(0, count);
  Loop(pool, count, static_cast<std::uint32_t>(std::min(count, others + 1)), body).run();
}

}  // namespace creel::detail
