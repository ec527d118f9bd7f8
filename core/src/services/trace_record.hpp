#pragma once

#include <creel/duration.hpp>
#include <creel/sync/platform.hpp>

namespace creel::detail {

/// One task of a trace. Its submitter and then its runner write it, while any thread may read it.
class TraceRecord {
 public:
  /// unused -> unfinished -> ran or unrun. Each move is a release, which `read` acquires.
  enum class Fate { unused, unfinished, ran, unrun };

  /// The times that a fate does not have yet are zero.
  struct Reading {
    Fate fate = Fate::unused;
    Duration arrival{};
    Duration cpu{};
    Duration blocked{};
  };

  void arrived(Duration at) noexcept {
    arrival_ = at;
    fate_.store(Fate::unfinished, sync::release);
  }
  void ran(Duration cpu, Duration blocked) noexcept {
    cpu_ = cpu;
    blocked_ = blocked;
    fate_.store(Fate::ran, sync::release);
  }
  void unrun() noexcept { fate_.store(Fate::unrun, sync::release); }

  [[nodiscard]] Reading read() const noexcept {
    const Fate fate = fate_.load(sync::acquire);
    if (fate == Fate::unused) return {};
    return fate == Fate::ran ? Reading{fate, arrival_, cpu_, blocked_} : Reading{fate, arrival_};
  }

 private:
  sync::Atomic<Fate> fate_;
  Duration arrival_{};
  Duration cpu_{};
  Duration blocked_{};
};
static_assert(sizeof(TraceRecord) == 32);

}  // namespace creel::detail
