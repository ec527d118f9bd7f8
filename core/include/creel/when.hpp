#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

#include <creel/detail/gathering.hpp>
#include <creel/detail/result.hpp>
#include <creel/future.hpp>

namespace creel {
namespace detail {

template <class T>
struct AllOf {
  using Type = std::vector<T>;
};
template <class T>
struct AllOf<T&> {
  using Type = std::vector<std::reference_wrapper<T>>;
};
template <>
struct AllOf<void> {
  using Type = void;
};

template <Gathering::Needs Need, class T>
using GatheredValue = std::conditional_t<Need == Gathering::Needs::any, T, typename AllOf<T>::Type>;

/// The result of a Gathering over futures of T.
template <Gathering::Needs Need, class T>
class Gathered final : public Result<GatheredValue<Need, T>> {
 public:
  explicit Gathered(Gathering& gathering) noexcept : gathering_(gathering) {}

 private:
  static decltype(auto) value_of(FutureState& input) { return static_cast<Result<T>&>(input).value(); }

  void call() override {
    this->set_from([&]() -> decltype(auto) {
      if constexpr (Need == Gathering::Needs::any) {
        return value_of(gathering_.winner());
      } else if constexpr (!std::is_void_v<T>) {
        typename AllOf<T>::Type values;
        values.reserve(gathering_.size());
        for (std::size_t i = 0; i < gathering_.size(); ++i) values.push_back(value_of(gathering_.input(i)));
        return values;
      }
    });
  }
  void discard() noexcept override { gathering_.close(); }

  Gathering& gathering_;
};

struct ReleaseGathering {
  void operator()(Gathering* gathering) const noexcept { gathering->release(); }
};

/// Empties `futures`, unless it throws. Their states live at least as long as `hold`.
template <Gathering::Needs Need, class T>
struct Gather {
  explicit Gather(std::vector<Future<T>>& futures) : hold(new Gathering(Need, futures.size())) {
    if (Need == Gathering::Needs::any && futures.empty())
      throw std::invalid_argument("creel: when_any and invoke_any need at least one candidate");
    for (const Future<T>& future : futures) {
      if (!future.valid()) throw_no_result();
    }
    auto* state = new Gathered<Need, T>(*hold);
    result = Future<GatheredValue<Need, T>>(state);
    for (Future<T>& future : futures) hold->add(FutureAccess::release(future));
    hold->start(*state);
  }

  std::unique_ptr<Gathering, ReleaseGathering> hold;
  Future<GatheredValue<Need, T>> result;
};

}  // namespace detail

/// The values in input order, or the first error as soon as it happens; the other inputs then go on. Futures
/// of void give a Future<void>. Cancelling the result cancels the inputs.
template <class T>
[[nodiscard]] Future<typename detail::AllOf<T>::Type> when_all(std::vector<Future<T>> futures) {
  return detail::Gather<detail::Gathering::Needs::all, T>(futures).result;
}

/// The first success, or the last error. A success cancels the other inputs, and so does cancelling the
/// result. Throws std::invalid_argument if there are none.
template <class T>
[[nodiscard]] Future<T> when_any(std::vector<Future<T>> futures) {
  return detail::Gather<detail::Gathering::Needs::any, T>(futures).result;
}

}  // namespace creel
