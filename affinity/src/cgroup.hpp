#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace creel::detail {

/// A mounted cgroup hierarchy that can hold CPU quotas.
struct CgroupMount {
  enum class Version { v1, v2 };

  Version version;
  std::string root;       ///< The cgroup that is mounted, without a final slash. In a container, its own.
  std::string directory;  ///< Where it is mounted.
};

/// The text of a file, or nothing if it cannot be read: the kernel offers only the files that apply.
[[nodiscard]] std::string read_kernel_file(const std::string& path);

/// The v2 mounts, and the v1 mounts of the cpu controller, in the text of /proc/self/mountinfo.
[[nodiscard]] std::vector<CgroupMount> cgroup_mounts(std::string_view mountinfo);

/// The least quota, in CPUs, of the cgroups in the text of /proc/self/cgroup and their visible ancestors.
[[nodiscard]] std::optional<double> cgroup_quota(const std::vector<CgroupMount>& mounts,
                                                 std::string_view membership);

}  // namespace creel::detail
