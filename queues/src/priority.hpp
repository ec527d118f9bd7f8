#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <creel/sync/deadline.hpp>
#include <creel/sync/platform.hpp>

#include "queues/src/backend.hpp"
#include "queues/src/chain.hpp"
#include "queues/src/tickets.hpp"

namespace creel::queues {

/// Several chains under one count, served strictly from the highest level down: the priority queue.
/// A push takes a ticket of the whole, which admits it, and then one of its lane, which places it.
template <Item T>
class PriorityLanes {
 public:
  using Value = T;

  class Cursor {
   public:
    explicit Cursor(PriorityLanes& queue) {
      for (const auto& lane : queue.lanes_)
        lanes_.push_back(std::make_unique<typename Chain<T>::Cursor>(*lane));
    }

   private:
    friend class PriorityLanes;
    std::vector<std::unique_ptr<typename Chain<T>::Cursor>> lanes_;
  };

  explicit PriorityLanes(std::size_t levels) {
    while (lanes_.size() < levels) lanes_.push_back(std::make_unique<Chain<T>>());
  }

  template <class Admit, class Fill>
  Push push(Route route, Admit&& admit, Fill&& fill) {
    // Before the ticket, so that whoever sees the ticket looks at this lane.
    for (std::size_t used = used_.load(sync::relaxed);
         used <= route.level && !used_.compare_exchange(used, route.level + 1, sync::relaxed);) {
    }
    // A ticket that is out of date may be below the void ones.
    const Push result = tickets_.claim(
        [&](std::uint64_t ticket) { return admit(ticket - std::min(ticket, voided_.load(sync::seq_cst))); });
    if (result != Push::accepted) return result;
    try {
      return lanes_[route.level]->push(route, [](std::uint64_t) { return true; }, fill);
    } catch (...) {
      voided_.fetch_add(1, sync::seq_cst);
      throw;
    }
  }

  [[nodiscard]] std::size_t recheck() noexcept { return tickets_.recheck(); }

  /// Returns once every push that was admitted has its place in a lane.
  void close() noexcept {
    tickets_.close();
    while (unplaced() != 0) sync::yield();
  }

  [[nodiscard]] bool try_pop(Cursor& cursor, T& out) noexcept {
    for (std::size_t level = used(); level-- > 0;) {
      if (lanes_[level]->looks_ready(*cursor.lanes_[level])) return pop_at_least(level, cursor, out);
    }
    return false;
  }

  [[nodiscard]] bool pop(Cursor& cursor, T& out) noexcept {
    for (std::size_t level = used(); level-- > 0;) {
      if (!lanes_[level]->reach_ready(*cursor.lanes_[level])) continue;
      if (pop_at_least(level, cursor, out)) return true;
      level = used();
    }
    return false;
  }

  [[nodiscard]] bool looks_ready(Cursor& cursor) noexcept {
    for (std::size_t level = used(); level-- > 0;) {
      if (lanes_[level]->looks_ready(*cursor.lanes_[level])) return true;
    }
    return false;
  }

  template <class Judge>
  void sift(std::size_t level, Judge&& judge) noexcept {
    lanes_[level]->sift(0, judge);
  }

  [[nodiscard]] std::uint64_t pushed() const noexcept {
    const std::uint64_t voided = voided_.load(sync::seq_cst);
    return tickets_.next() - voided;
  }

  [[nodiscard]] std::size_t size() const noexcept {
    std::size_t total = unplaced();
    for (std::size_t level = used(); level-- > 0;) total += lanes_[level]->size();
    return total;
  }
  [[nodiscard]] std::size_t waiting() const noexcept { return size(); }

  Probe probe() const noexcept {
    Probe result = unplaced() == 0 ? Probe::empty : Probe::pending;
    for (std::size_t level = used(); level-- > 0;) result = std::max(result, lanes_[level]->probe());
    return result;
  }

  sync::Deadline rest(Cursor& cursor) noexcept {
    sync::Deadline next = sync::Deadline::never();
    for (std::size_t level = used(); level-- > 0;)
      next = std::min(next, lanes_[level]->rest(*cursor.lanes_[level]));
    return next;
  }
  void shrink() noexcept {
    for (const auto& lane : lanes_) lane->shrink();
  }
  void warm() { lanes_.front()->warm(); }

 protected:
  [[nodiscard]] Chain<T>& lane(std::size_t level) const noexcept { return *lanes_[level]; }

 private:
  [[nodiscard]] std::size_t used() const noexcept { return used_.load(sync::relaxed); }

  // At least the pushes that have a ticket of the whole and none of a lane.
  [[nodiscard]] std::size_t unplaced() const noexcept {
    std::uint64_t placed = 0;
    for (std::size_t level = used(); level-- > 0;) placed += lanes_[level]->pushed();
    return pushed() - placed;
  }

  // For a consumer that has seen an item at `level`. Looks upwards, because having seen an item it sees every
  // higher one that was pushed before it. On the way down it may have been too early for those.
  bool pop_at_least(std::size_t level, Cursor& cursor, T& out) noexcept {
    for (std::size_t higher = level + 1; higher < used(); ++higher) {
      if (lanes_[higher]->reach_ready(*cursor.lanes_[higher])) level = higher;
    }
    return lanes_[level]->try_pop(*cursor.lanes_[level], out);
  }

  std::vector<std::unique_ptr<Chain<T>>> lanes_;
  // One more than the highest level ever pushed to. Consumers look no higher.
  sync::Atomic<std::size_t> used_;
  // Tickets whose lane had no memory.
  sync::Atomic<std::uint64_t> voided_;
  alignas(sync::padding) Tickets tickets_;
};

}  // namespace creel::queues
