#include "cgroup.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <memory>

#include "text.hpp"

namespace creel::detail {
namespace {

using Version = CgroupMount::Version;

bool lists_cpu(std::string_view controllers) {
  return std::ranges::count(split(controllers, ','), "cpu") > 0;
}

// mountinfo writes a space, tab, newline or backslash as a backslash and three octal digits.
std::string unescape_path(std::string_view field) {
  std::string path;
  for (std::size_t i = 0; i < field.size(); ++i) {
    auto byte = static_cast<unsigned char>(field[i]);
    if (byte == '\\' && i + 3 < field.size()) {
      std::from_chars(field.data() + i + 1, field.data() + i + 4, byte, 8);
      i += 3;
    }
    path += static_cast<char>(byte);
  }
  return path;
}

// A line is "id:controllers:path", and that of v2 names no controllers.
std::optional<std::string_view> own_cgroup(std::string_view membership, Version version) {
  for (const std::string_view line : split(membership, '\n')) {
    const auto fields = split(line, ':');
    if (fields.size() < 3 || !(version == Version::v2 ? fields[1].empty() : lists_cpu(fields[1]))) continue;
    return line.substr(fields[0].size() + fields[1].size() + 2);
  }
  return std::nullopt;
}

// The part of a cgroup's path below the mount's root: "" or "/a/b". Nothing if the mount does not show it.
std::optional<std::string_view> below_root(std::string_view cgroup, std::string_view root) {
  if (cgroup.ends_with('/')) cgroup.remove_suffix(1);
  if (!cgroup.starts_with(root)) return std::nullopt;
  cgroup.remove_prefix(root.size());
  const auto parts = split(cgroup, '/');
  if (!parts.front().empty() || std::ranges::count(parts, "..") > 0) return std::nullopt;
  return cgroup;
}

std::string first_line(const std::string& path) {
  return std::string(split(read_kernel_file(path), '\n')[0]);
}

// v2 has "quota period" in one file and v1 has a file for each. No limit reads "max" or "-1".
std::optional<double> quota_in(const std::string& directory, Version version) {
  const bool v2 = version == Version::v2;
  const std::string line = first_line(directory + (v2 ? "/cpu.max" : "/cpu.cfs_quota_us"));
  const auto fields = split(line, ' ');
  const std::size_t quota = whole_number(fields[0]).value_or(0);
  if (quota == 0 || fields.size() != (v2 ? 2 : 1)) return std::nullopt;
  const std::size_t period =
      (v2 ? whole_number(fields[1]) : whole_number(first_line(directory + "/cpu.cfs_period_us"))).value_or(0);
  if (period == 0) return std::nullopt;
  return static_cast<double>(quota) / static_cast<double>(period);
}

}  // namespace

std::string read_kernel_file(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "re"), std::fclose);
  std::string text;
  std::array<char, 1024> buffer;
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    text.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file.get()));
  }
  return text;
}

// A line is "id parent device root directory options [tags...] - type source super-options".
std::vector<CgroupMount> cgroup_mounts(std::string_view mountinfo) {
  std::vector<CgroupMount> mounts;
  for (const std::string_view line : split(mountinfo, '\n')) {
    const std::size_t dash = line.find(" - ");
    if (dash == line.npos) continue;
    const auto mount = split(line.substr(0, dash), ' ');
    const auto filesystem = split(line.substr(dash + 3), ' ');
    if (mount.size() < 5 || filesystem.size() < 3) continue;
    const bool v2 = filesystem[0] == "cgroup2";
    if (!v2 && !(filesystem[0] == "cgroup" && lists_cpu(filesystem[2]))) continue;
    mounts.push_back({v2 ? Version::v2 : Version::v1, mount[3] == "/" ? "" : unescape_path(mount[3]),
                      unescape_path(mount[4])});
  }
  return mounts;
}

std::optional<double> cgroup_quota(const std::vector<CgroupMount>& mounts, std::string_view membership) {
  std::optional<double> least;
  for (const CgroupMount& mount : mounts) {
    const auto cgroup = own_cgroup(membership, mount.version);
    const auto path = cgroup ? below_root(*cgroup, mount.root) : std::nullopt;
    if (!path) continue;
    std::string directory = mount.directory;
    for (const std::string_view part : split(*path, '/')) {
      if (!part.empty()) directory.append("/").append(part);
      const auto quota = quota_in(directory, mount.version);
      if (quota && (!least || *quota < *least)) least = quota;
    }
  }
  return least;
}

}  // namespace creel::detail
