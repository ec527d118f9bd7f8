#pragma once

// Every backend behind one interface, so that the contract suite is compiled once.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <new>

#include "queues/src/backend.hpp"
#include "support/checks.hpp"

namespace creel::test {

/// A queue's item: a numbered Fates::Item that nothing destroys by itself.
struct Parcel {
  alignas(Fates::Item) unsigned char storage[sizeof(Fates::Item)];
  std::size_t number;

  void pack(Fates& fates, std::size_t index) {
    ::new (storage) Fates::Item(fates.item(index));
    number = index;
  }
  void move_to(Parcel& to) noexcept {
    ::new (to.storage) Fates::Item(std::move(item()));
    to.number = number;
    std::destroy_at(&item());
  }
  /// Records the delivery, and ends the item's life.
  std::size_t deliver() noexcept {
    item()();
    std::destroy_at(&item());
    return number;
  }
  Fates::Item& item() noexcept { return *std::launder(reinterpret_cast<Fates::Item*>(storage)); }
};

/// queues::Backend has the contracts.
class Subject {
 public:
  using Admit = std::function<bool(std::uint64_t)>;
  using Fill = std::function<void(Parcel&)>;
  using Judge = std::function<queues::Sift(Parcel&)>;

  /// A cursor, with the calls that take it.
  struct Consumer {
    std::function<bool(Parcel&)> pop;
    std::function<bool(Parcel&)> try_pop;
    std::function<bool()> looks_ready;
    std::function<void()> rest;
  };

  virtual ~Subject() = default;
  virtual Consumer consumer() = 0;
  virtual queues::Push push(queues::Route route, const Admit& admit, const Fill& fill) = 0;
  virtual std::size_t recheck() = 0;
  virtual void close() = 0;
  virtual void sift(const Judge& judge) = 0;
  virtual std::uint64_t pushed() = 0;
  virtual std::size_t size() = 0;
  virtual std::size_t waiting() = 0;
  virtual queues::Probe probe() = 0;
  virtual void shrink() = 0;
  virtual void warm() = 0;
};

template <queues::Backend Queue>
class SubjectOf final : public Subject {
 public:
  template <class... Arguments>
  explicit SubjectOf(Arguments... arguments) : queue_(arguments...) {}

  Consumer consumer() override {
    const auto cursor = std::make_shared<typename Queue::Cursor>(queue_);
    return {[this, cursor](Parcel& out) { return queue_.pop(*cursor, out); },
            [this, cursor](Parcel& out) { return queue_.try_pop(*cursor, out); },
            [this, cursor] { return queue_.looks_ready(*cursor); }, [this, cursor] { queue_.rest(*cursor); }};
  }
  queues::Push push(queues::Route route, const Admit& admit, const Fill& fill) override {
    auto fill_slot = [&fill](Parcel& slot) { fill(slot); };
    return queue_.push(route, admit, fill_slot);
  }
  std::size_t recheck() override { return queue_.recheck(); }
  void close() override { queue_.close(); }
  void sift(const Judge& judge) override { queue_.sift(0, judge); }
  std::uint64_t pushed() override { return queue_.pushed(); }
  std::size_t size() override { return queue_.size(); }
  std::size_t waiting() override { return queue_.waiting(); }
  queues::Probe probe() override { return queue_.probe(); }
  void shrink() override { queue_.shrink(); }
  void warm() override { queue_.warm(); }

 private:
  Queue queue_;
};

}  // namespace creel::test
