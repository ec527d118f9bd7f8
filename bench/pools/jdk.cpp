#include "bench/pools/jdk.hpp"

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <sstream>

#include <unistd.h>

#include "bench/harness/child.hpp"

namespace creel::bench::jdk {
namespace {

namespace fs = std::filesystem;

// The same in the build tree and once installed.
fs::path driver_jar() {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/creel/creel-bench-jdk.jar";
}

bool java_on_path() {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access((fs::path(folder) / "java").c_str(), X_OK) == 0) return true;
  }
  return false;
}

// The throughput collector, on a heap that never has to grow or fault in a page.
void become_jvm(const std::string& pool, int socket) {
  dup2(socket, STDIN_FILENO);
  dup2(socket, STDOUT_FILENO);
  execlp("java", "java", "-XX:+UseParallelGC", "-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-Xlog:disable",
         "-cp", driver_jar().c_str(), "JdkDriver", pool.c_str(), nullptr);
  _exit(127);
}

}  // namespace

bool available() { return access(driver_jar().c_str(), R_OK) == 0 && java_on_path(); }

Figures measure(const std::string& pool, const Request& request, const Settings& settings) {
  // One JVM per pool, so that the JIT compiles each for itself alone.
  static std::map<std::string, Child> jvms;
  Child& jvm = jvms.try_emplace(pool, [&](int socket) { become_jvm(pool, socket); }).first->second;

  std::ostringstream line;
  line << request.workload << ' ' << request.submitters << ' ' << request.workers << ' '
       << settings.sized(request.tasks) << ' ' << settings.slice.count();
  try {
    jvm.signal(SIGCONT);
    jvm.write_line(line.str());
    Figures figures = parse_figures(jvm.read_line());
    jvm.signal(SIGSTOP);
    return figures;
  } catch (...) {
    jvms.erase(pool);
    throw;
  }
}

}  // namespace creel::bench::jdk
