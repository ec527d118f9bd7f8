#include <creel/options.hpp>

#include <unistd.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include <creel/cpus.hpp>

namespace creel {
namespace {

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  std::ostringstream message;
  ((message << "creel: ") << ... << parts);
  throw std::invalid_argument(message.str());
}

// A negative number that was converted to std::size_t.
void check_sign(const char* field, std::size_t size) {
  if (const auto value = static_cast<std::ptrdiff_t>(size); value < 0 && size != unlimited) {
    refuse(field, " is ", value, "; it cannot be negative");
  }
}

void resolve_sizes(Options& o) {
  if (o.core_size == automatic) o.core_size = std::min(usable_cpus(), o.max_size);
  if (o.core_size == unlimited) refuse("core_size is unlimited (or -1); only max_size can be");
  check_sign("core_size", o.core_size);
  if (o.max_size == automatic) o.max_size = std::max<std::size_t>(o.core_size, 1);
  check_sign("max_size", o.max_size);
  if (o.max_size == 0) refuse("max_size is 0; it must be at least 1");
  if (o.max_size < o.core_size) refuse("max_size is ", o.max_size, ", below core_size ", o.core_size);
}

void resolve_queue(Options& o) {
  const bool named = o.queue.kind() != Queue::Kind::automatic;
  if (o.growth == Growth::automatic) o.growth = named ? Growth::queue_first : Growth::threads_first;
  if (!named) o.queue = Queue::unbounded();
  check_sign("queue capacity", o.queue.capacity());
  if (o.queue.levels() == 0 || o.queue.levels() > Queue::max_levels) {
    refuse("queue has ", o.queue.levels(), " priority levels; it takes 1 to ", Queue::max_levels);
  }
  if (o.on_saturation == Saturation::discard_oldest && o.queue.capacity() == 0) {
    refuse("on_saturation is discard_oldest, but queue is a handoff (capacity 0): there is nothing to evict");
  }
  if (!o.on_saturation.builtin() && !o.on_saturation.handler()) refuse("on_saturation is an empty callable");
}

void check_workers(const Options& o) {
  const double seconds = std::chrono::duration<double>(o.keep_alive).count();
  if (!(seconds >= 0)) refuse("keep_alive is ", seconds, "s; it must be 0 or more");
  if (seconds == 0 && o.core_timeout) refuse("keep_alive is 0s; with core_timeout it must be above 0");
  const auto least_stack = static_cast<std::size_t>(sysconf(_SC_THREAD_STACK_MIN));
  if (o.stack_size != 0 && o.stack_size < least_stack) {
    refuse("stack_size is ", o.stack_size, "; this system needs at least ", least_stack);
  }
  if (o.nice && (*o.nice < -20 || *o.nice > 19)) refuse("nice is ", *o.nice, "; it must be from -20 to 19");
}

}  // namespace

Options resolve(Options options) {
  resolve_sizes(options);
  resolve_queue(options);
  check_workers(options);
  return options;
}

}  // namespace creel
