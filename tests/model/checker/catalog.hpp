#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "checker/machine.hpp"

namespace creel::model {

/// A small scenario that the checker runs again and again. Defining one adds it to the catalog.
struct Model {
  /// `bound` is the number of runs in a quick check. With `planted`, the model tests the checker: it must
  /// fail with those words.
  Model(std::string_view title, std::uint64_t bound, void (*scenario)(),
        std::string_view planted = {}) noexcept
      : name(title), runs(bound), body(scenario), fault(planted), next(first) {
    first = this;
  }

  /// The quick bound, scaled. At least 1.
  [[nodiscard]] std::uint64_t runs_at(double times) const {
    return static_cast<std::uint64_t>(std::ceil(static_cast<double>(runs) * times));
  }
  [[nodiscard]] Failure explore(std::uint64_t first_seed, std::uint64_t count, bool trace = false) const;

  static inline const Model* first = nullptr;

  std::string_view name;
  std::uint64_t runs;
  void (*body)();
  std::string_view fault;
  const Model* next;
};

}  // namespace creel::model
