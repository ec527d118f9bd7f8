#pragma once

#include <algorithm>
#include <array>
#include <future>
#include <utility>
#include <vector>

#include "bench/harness/tally.hpp"
#include "bench/pools/pool.hpp"

namespace creel::bench {

/// The loops of Pool, written once. An Adapter has `execute(callable)`. It adds `spawn(callable)` if its pool
/// has a better call for a submit from a task, and `submit(callable)` if it has futures; the others get
/// std::promise.
template <class Adapter>
class PoolOf final : public Pool {
 public:
  template <class Config>
  explicit PoolOf(const Config& config) : adapter_(config) {}

  void flood(std::uint64_t first, std::uint64_t last, Capture capture) override {
    switch (capture) {
      case Capture::bytes_8:
        return flood_with<8>(first, last);
      case Capture::bytes_48:
        return flood_with<48>(first, last);
      case Capture::bytes_64:
        return flood_with<64>(first, last);
      case Capture::bytes_128:
        return flood_with<128>(first, last);
      case Capture::bytes_512:
        return flood_with<512>(first, last);
    }
  }

  void tree(std::uint32_t nodes, std::uint32_t fanout) override {
    tree_ = {nodes, fanout};
    adapter_.execute(Node{this, 0});
  }

  std::uint64_t futures(std::size_t batches, std::size_t batch) override {
    std::vector<decltype(submit(0))> pending;
    pending.reserve(batch);
    std::uint64_t sum = 0;
    for (std::uint64_t id = 0; batches > 0; --batches) {
      while (pending.size() < batch) pending.push_back(submit(id++));
      for (auto& future : pending) sum += std::move(future).get();
      pending.clear();
    }
    return sum;
  }

  void post(Job& job, std::uint64_t id) override {
    adapter_.execute([&job, id] {
      job.run(id);
      sign_off(id);
    });
  }

 private:
  // Numbered as in a heap, so a node knows its children from its id.
  struct Node {
    PoolOf* pool;
    std::uint64_t id;

    void operator()() const {
      const auto [nodes, fanout] = pool->tree_;
      const std::uint64_t first = id * fanout + 1;
      const std::uint64_t last = std::min<std::uint64_t>(first + fanout, nodes);
      for (std::uint64_t child = first; child < last; ++child) pool->spawn(Node{pool, child});
      sign_off(id);
    }
  };

  void spawn(Node node) {
    if constexpr (requires { adapter_.spawn(node); }) {
      adapter_.spawn(node);
    } else {
      adapter_.execute(node);
    }
  }

  // The id is at the far end, so the worker has to fetch the capture's last line too.
  template <std::size_t Bytes>
  void flood_with(std::uint64_t first, std::uint64_t last) {
    for (std::uint64_t id = first; id < last; ++id) {
      std::array<std::uint64_t, Bytes / sizeof id> words{};
      words.back() = id;
      adapter_.execute([words] { sign_off(words.back()); });
    }
  }

  auto submit(std::uint64_t id) {
    const auto task = [id] {
      sign_off(id);
      return id;
    };
    if constexpr (requires { adapter_.submit(task); }) {
      return adapter_.submit(task);
    } else {
      // By pointer, because std::function and oneTBB cannot hold a move-only or mutable callable.
      auto* promise = new std::promise<std::uint64_t>;
      auto future = promise->get_future();
      adapter_.execute([promise, task] {
        promise->set_value(task());
        delete promise;
      });
      return future;
    }
  }

  struct Tree {
    std::uint32_t nodes = 0;
    std::uint32_t fanout = 0;
  };

  // Each on its own lines: every node reads the first, and a pool may write to the second.
  alignas(128) Tree tree_;
  alignas(128) Adapter adapter_;
};

template <class Adapter>
std::unique_ptr<Pool> make_pool(std::size_t workers) {
  return std::make_unique<PoolOf<Adapter>>(workers);
}

}  // namespace creel::bench
