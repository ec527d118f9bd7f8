#include "core/src/pool/thread_setup.hpp"

#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>

#include <creel/cpus.hpp>

namespace creel::detail {
namespace {

// The kernel keeps 15 bytes. The number is never cut, nor a UTF-8 character.
void name_thread(const std::string& name, std::size_t number) noexcept {
  std::array<char, 16> text{};
  const auto digits = static_cast<std::size_t>(std::snprintf(nullptr, 0, "-%zu", number));
  std::size_t kept = std::min(name.size(), text.size() - 1 - digits);
  while (kept > 0 && (name[kept] & 0xc0) == 0x80) --kept;
  if (std::snprintf(text.data(), text.size(), "%.*s-%zu", static_cast<int>(kept), name.c_str(), number) > 0) {
    pthread_setname_np(pthread_self(), text.data());
  }
}

}  // namespace

// On Linux a nice value belongs to a thread, and PRIO_PROCESS with 0 means the calling one.
ThreadSetup::ThreadSetup(const Options& options)
    : placer_(options.placement), cpus_(usable_cpus()), nice_(getpriority(PRIO_PROCESS, 0)) {
  pthread_sigmask(SIG_SETMASK, nullptr, &signals_);
}

void ThreadSetup::apply(const Options& options, std::size_t index) const {
  name_thread(options.name, index + 1);
  pthread_sigmask(SIG_SETMASK, &signals_, nullptr);
  if (setpriority(PRIO_PROCESS, 0, options.nice.value_or(nice_)) != 0 && options.nice) {
    const int error = errno;
    throw std::system_error(error, std::generic_category(),
                            "creel: nice is " + std::to_string(*options.nice));
  }
}

}  // namespace creel::detail
