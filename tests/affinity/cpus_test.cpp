#include <creel/cpus.hpp>

#include <sched.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "affinity/src/cgroup.hpp"
#include "helpers.hpp"

namespace creel::test {
namespace {

// A mount table and its cgroup files, in a temporary folder.
class Cgroups : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  void mount(const std::string& root, const std::string& directory, const std::string& filesystem) {
    mountinfo_ +=
        "36 27 0:32 " + root + " " + folder_ + directory + " rw,nosuid shared:9 - " + filesystem + "\n";
  }
  void mount_v2(const std::string& root = "/") { mount(root, "/v2", "cgroup2 cgroup2 rw,nsdelegate"); }
  void mount_v1(const std::string& root = "/") { mount(root, "/v1", "cgroup cgroup rw,cpu,cpuacct"); }

  void write(const std::string& file, const std::string& line) {
    const std::filesystem::path path = folder_ + file;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << line << '\n';
  }
  void limit_v1(const std::string& directory, const std::string& quota) {
    write(directory + "/cpu.cfs_quota_us", quota);
    write(directory + "/cpu.cfs_period_us", "100000");
  }

  std::optional<double> quota(std::string_view membership) {
    return detail::cgroup_quota(detail::cgroup_mounts(mountinfo_), membership);
  }

 private:
  std::string folder_ = testing::TempDir() + "creel-cgroups-XXXXXX";
  std::string mountinfo_ = "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n";
};

TEST_F(Cgroups, V2TakesTheLeastOverTheAncestors) {
  mount_v2();
  write("/v2/a/cpu.max", "400000 100000");
  write("/v2/a/b/cpu.max", "75000 50000");
  write("/v2/a/b/c/cpu.max", "max 100000");
  write("/v2/a/b/c/d/cpu.max", "300000 100000");
  write("/v2/other/cpu.max", "1000 100000");
  EXPECT_EQ(quota("0::/a/b/c/d\n"), 1.5);
  EXPECT_EQ(quota("0::/a\n"), 4);
  EXPECT_EQ(quota("0::/\n"), std::nullopt);
}

TEST_F(Cgroups, V1ReadsTheCpuControllerOnly) {
  mount("/", "/set", "cgroup cgroup rw,cpuset");
  mount_v1();
  limit_v1("/set/a", "1000");
  limit_v1("/v1", "-1");
  limit_v1("/v1/a", "250000");
  limit_v1("/v1/a/b", "-1");
  limit_v1("/v1/other", "1000");
  EXPECT_EQ(quota("5:cpuset:/other\n4:cpu,cpuacct:/a/b\n"), 2.5);
  EXPECT_EQ(quota("4:cpu,cpuacct:/\n"), std::nullopt);
}

TEST_F(Cgroups, AHybridHasItsQuotaInEitherHierarchy) {
  mount_v2();
  mount_v1();
  limit_v1("/v1/a", "50000");
  write("/v2/b/cpu.max", "200000 100000");
  EXPECT_EQ(quota("1:cpu,cpuacct:/a\n0::/\n"), 0.5);
  EXPECT_EQ(quota("1:cpu,cpuacct:/\n0::/b\n"), 2);
}

TEST_F(Cgroups, AContainerMountsItsOwnCgroup) {
  mount_v1("/docker/abc");
  limit_v1("/v1", "300000");
  limit_v1("/v1/inner", "100000");
  EXPECT_EQ(quota("4:cpu:/docker/abc\n"), 3);
  EXPECT_EQ(quota("4:cpu:/docker/abc/inner\n"), 1);
  EXPECT_EQ(quota("4:cpu:/docker/abcd\n"), std::nullopt);
}

TEST_F(Cgroups, ANamespaceShowsItsCgroupAsTheRoot) {
  mount_v2();
  write("/v2/cpu.max", "200000 100000");
  EXPECT_EQ(quota("0::/\n"), 2);
  EXPECT_EQ(quota("0::/../outside\n"), std::nullopt);
}

TEST_F(Cgroups, PathsMayHoldSpacesColonsAndBackslashes) {
  mount("/pod\\134x2d1", "/my\\040groups", "cgroup2 none rw");
  write("/my groups/cri:1/cpu.max", "200000 100000");
  EXPECT_EQ(quota("0::/pod\\x2d1/cri:1\n"), 2);
}

TEST_F(Cgroups, WhatCannotBeReadIsNoLimit) {
  EXPECT_EQ(quota("0::/\n"), std::nullopt);
  mount_v2();
  for (const char* line : {"", "100000", "100000 0", "0 100000", "1 2 3", "-5 100000", "many words"}) {
    write("/v2/cpu.max", line);
    EXPECT_EQ(quota("0::/gone\n"), std::nullopt) << line;
  }
  EXPECT_EQ(quota(""), std::nullopt);
  EXPECT_TRUE(detail::cgroup_mounts("\n - \n1 2 - cgroup2 none rw\n1 2 3 / /x - cgroup").empty());
}

class UsableCpus : public testing::Test {
 protected:
  void SetUp() override { unsetenv("CREEL_CPUS"); }
  void TearDown() override { unsetenv("CREEL_CPUS"); }
};

TEST_F(UsableCpus, FollowsTheCallingThreadsMask) {
  const std::size_t last = affinity_mask().back();
  with_mask({last}, [last] {
    EXPECT_EQ(sched_getcpu(), static_cast<int>(last));
    EXPECT_EQ(affinity_mask(), CpuList{last});
    EXPECT_EQ(usable_cpus(), 1U);
  });
}

TEST_F(UsableCpus, TheVariableOverridesTheMachineUnlessEmpty) {
  const std::size_t real = usable_cpus();
  setenv("CREEL_CPUS", "3000", 1);
  EXPECT_EQ(usable_cpus(), 3000U);
  setenv("CREEL_CPUS", "", 1);
  EXPECT_EQ(usable_cpus(), real);
}

TEST_F(UsableCpus, ABadVariableIsNamed) {
  for (const std::string text : {"0", "-1", "1.5", "two", "4 ", "32769", "99999999999999999999999"}) {
    setenv("CREEL_CPUS", text.c_str(), 1);
    EXPECT_THAT(refusal(usable_cpus), testing::HasSubstr("CREEL_CPUS is '" + text + "'"));
  }
}

TEST(FormatCpus, JoinsRuns) {
  EXPECT_EQ(format_cpus({}), "");
  EXPECT_EQ(format_cpus({0, 1, 2, 3, 8, 1023, 1024}), "0-3,8,1023-1024");
}

}  // namespace
}  // namespace creel::test
