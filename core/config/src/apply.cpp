#include "apply.hpp"

#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>

namespace creel::config {
namespace {

// Java's Integer.MAX_VALUE, which Spring takes for "no limit".
constexpr std::size_t java_unlimited = std::numeric_limits<std::int32_t>::max();

void set_spring_defaults(Dialect dialect, Options& options) {
  const bool boot = dialect == Dialect::boot;
  if (boot) options.name = "task";
  options.core_size = boot ? 8 : 1;
  options.max_size = unlimited;
  options.queue = Queue::unbounded();
  options.growth = Growth::queue_first;
  options.keep_alive = std::chrono::seconds(60);
  options.core_timeout = boot;
}

std::size_t read_limit(const Setting& setting, Dialect dialect) {
  const std::size_t limit = setting.limit();
  return dialect != Dialect::creel && limit == java_unlimited ? unlimited : limit;
}

std::size_t read_capacity(const Setting& setting, Dialect dialect) {
  const bool handoff = dialect != Dialect::creel && !setting.is("unlimited") && setting.integer() <= 0;
  return handoff ? 0 : read_limit(setting, dialect);
}

// Workers are called name-1, so a prefix's own dash would be doubled.
std::string read_name(const Setting& setting) {
  std::string name = setting.text();
  if (setting.form == Form::name_prefix && name.ends_with('-')) name.pop_back();
  return name;
}

Placement read_placement(const Setting& setting) {
  if (setting.form == Form::numa_node) return Placement::numa_node(setting.count());
  if (setting.form == Form::cpus) return Placement::cpus(setting.counts());
  if (setting.is("none")) return Placement::none();
  if (setting.is("compact")) return Placement::compact();
  if (setting.is("spread")) return Placement::spread();
  setting.expected("one of none, compact, spread, {numa_node: 0}, {cpus: [0, 1]}");
}

int read_nice(const Setting& setting) {
  const std::int64_t nice = setting.integer();
  if (!std::in_range<int>(nice)) setting.expected("a nice value");
  return static_cast<int>(nice);
}

Queue::Kind read_queue_kind(const Settings& settings, const Queue& base) {
  using enum Queue::Kind;
  if (const Setting* named = settings.find(Field::queue)) {
    return named->one_of<Queue::Kind>({{"handoff", handoff},
                                       {"bounded", bounded},
                                       {"unbounded", unbounded},
                                       {"sharded", sharded},
                                       {"priority", priority}});
  }
  return base.kind() == priority ? priority : bounded;
}

// The three queue keys decide together. What they leave out comes from a base queue of the same kind.
Queue read_queue(const Settings& settings, const Queue& base) {
  const Setting* named = settings.find(Field::queue);
  const Setting* capacity_key = settings.find(Field::queue_capacity);
  const Setting* levels_key = settings.find(Field::queue_levels);
  if (!named && !capacity_key && !levels_key) return base;

  const Queue::Kind kind = read_queue_kind(settings, base);
  if (levels_key && kind != Queue::Kind::priority) levels_key->entry().refuse("needs 'queue: priority'");
  std::optional<std::size_t> capacity;
  if (base.kind() == kind) capacity = base.capacity();
  if (capacity_key) capacity = read_capacity(*capacity_key, settings.dialect);

  if (kind == Queue::Kind::priority) {
    if (named && !levels_key && base.kind() != kind) named->entry().refuse("priority needs queue_levels");
    const std::size_t levels = levels_key ? levels_key->count() : base.levels();
    return Queue::priority(levels, capacity.value_or(unlimited));
  }
  if (kind == Queue::Kind::bounded) {
    if (!capacity) named->entry().refuse("bounded needs queue_capacity");
    return *capacity == unlimited ? Queue::unbounded() : Queue::bounded(*capacity);
  }
  const Queue queue = kind == Queue::Kind::handoff   ? Queue::handoff()
                      : kind == Queue::Kind::sharded ? Queue::sharded()
                                                     : Queue::unbounded();
  if (capacity_key && capacity != queue.capacity()) {
    capacity_key->entry().refuse("contradicts 'queue: " + named->text() + "'; use 'queue: bounded'");
  }
  return queue;
}

void set_field(Field field, const Setting& setting, Dialect dialect, Options& o) {
  switch (field) {
    case Field::name:
      o.name = read_name(setting);
      break;
    case Field::core_size:
      o.core_size = setting.count();
      break;
    case Field::max_size:
      o.max_size = read_limit(setting, dialect);
      break;
    case Field::queue:
    case Field::queue_capacity:
    case Field::queue_levels:
      break;  // read_queue takes them together
    case Field::growth:
      o.growth = setting.one_of<Growth>(
          {{"queue_first", Growth::queue_first}, {"threads_first", Growth::threads_first}});
      break;
    case Field::keep_alive:
      o.keep_alive = setting.form == Form::seconds
                         ? Duration(std::chrono::duration<std::size_t>(setting.count()))
                         : setting.duration();
      break;
    case Field::core_timeout:
      o.core_timeout = setting.boolean();
      break;
    case Field::prestart:
      o.prestart = setting.boolean();
      break;
    case Field::on_saturation:
      o.on_saturation = setting.one_of<Saturation>({{"abort", Saturation::abort},
                                                    {"caller_runs", Saturation::caller_runs},
                                                    {"discard", Saturation::discard},
                                                    {"discard_oldest", Saturation::discard_oldest},
                                                    {"block", Saturation::block}});
      break;
    case Field::idle:
      o.idle =
          setting.one_of<Idle>({{"adaptive", Idle::adaptive}, {"park", Idle::park}, {"spin", Idle::spin}});
      break;
    case Field::fair:
      o.fair = setting.boolean();
      break;
    case Field::placement:
      o.placement = read_placement(setting);
      break;
    case Field::stack_size:
      o.stack_size = setting.bytes();
      break;
    case Field::nice:
      o.nice = read_nice(setting);
      break;
    case Field::timings:
      o.timings = setting.boolean();
      break;
    case Field::await_termination:
      if (setting.boolean()) break;
      setting.entry().refuse(
          "false cannot be honoured: a pool's destructor waits for its tasks; call shutdown_now to abandon "
          "them");
  }
}

}  // namespace

void apply_settings(const Settings& settings, std::string_view section_name, Options& options) {
  if (!section_name.empty()) options.name = section_name.substr(section_name.rfind('.') + 1);
  if (settings.dialect != Dialect::creel) set_spring_defaults(settings.dialect, options);
  for (const auto& [field, setting] : settings.fields) set_field(field, setting, settings.dialect, options);
  options.queue = read_queue(settings, options.queue);
}

}  // namespace creel::config
