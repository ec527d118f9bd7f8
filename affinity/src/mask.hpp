#pragma once

#include <system_error>

#include <creel/cpus.hpp>

namespace creel::detail {

/// Confines the calling thread to these CPUs, or returns the kernel's reason for refusing.
[[nodiscard]] std::error_code set_affinity_mask(const CpuList& cpus) noexcept;

}  // namespace creel::detail
