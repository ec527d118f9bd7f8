#include "settings.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "spelling.hpp"

namespace creel::config {
namespace {

struct Key {
  std::string_view name;
  Field field;
  Dialect dialect = Dialect::creel;  // spring if only Spring has the key
  Form form = Form::plain;
};

constexpr auto keys = std::to_array<Key>({
    {"name", Field::name},
    {"core_size", Field::core_size},
    {"max_size", Field::max_size},
    {"queue", Field::queue},
    {"queue_capacity", Field::queue_capacity},
    {"queue_levels", Field::queue_levels},
    {"growth", Field::growth},
    {"keep_alive", Field::keep_alive},
    {"core_timeout", Field::core_timeout},
    {"prestart", Field::prestart},
    {"on_saturation", Field::on_saturation},
    {"idle", Field::idle},
    {"fair", Field::fair},
    {"placement", Field::placement},
    {"placement.numa_node", Field::placement, Dialect::creel, Form::numa_node},
    {"placement.cpus", Field::placement, Dialect::creel, Form::cpus},
    {"stack_size", Field::stack_size},
    {"nice", Field::nice},
    {"timings", Field::timings},
    {"thread-name-prefix", Field::name, Dialect::spring, Form::name_prefix},
    {"corePoolSize", Field::core_size, Dialect::spring},
    {"maxPoolSize", Field::max_size, Dialect::spring},
    {"keepAliveSeconds", Field::keep_alive, Dialect::spring, Form::seconds},
    {"allow-core-thread-timeout", Field::core_timeout, Dialect::spring},
    {"prestartAllCoreThreads", Field::prestart, Dialect::spring},
    {"shutdown.await-termination", Field::await_termination, Dialect::spring},
    {"waitForTasksToCompleteOnShutdown", Field::await_termination, Dialect::spring},
});

constexpr std::string_view hook_reason = "is code, not a setting; set it in the base Options";
constexpr std::string_view period_reason =
    "cannot be honoured: a pool's destructor waits without a limit; pass the period to await_termination or "
    "drain";

struct RefusedKey {
  std::string_view name;
  std::string_view reason;
};

constexpr auto refused_keys = std::to_array<RefusedKey>({
    {"on_exception", hook_reason},
    {"on_terminated", hook_reason},
    {"on_thread_start", hook_reason},
    {"on_thread_stop", hook_reason},
    {"decorate", hook_reason},
    {"trace", hook_reason},
    {"shutdown.await-termination-period", period_reason},
    {"awaitTerminationSeconds", period_reason},
    {"awaitTerminationMillis", period_reason},
    {"shutdown.accept-tasks-after-context-close",
     "cannot be honoured: there is no context to close, and a pool accepts tasks until shutdown is called"},
});

// Within a section a dot is one more separator, so `queue: {capacity: 5}` is queue_capacity.
std::string flat(std::string_view key) {
  std::string result = canonical(key);
  std::erase(result, '.');
  return result;
}

const Key& find_key(const Entry& entry, std::string_view written) {
  const std::string wanted = flat(written);
  for (const Key& key : keys) {
    if (flat(key.name) == wanted) return key;
  }
  for (const RefusedKey& key : refused_keys) {
    if (flat(key.name) == wanted) entry.refuse(std::string(key.reason));
  }
  std::vector<std::string_view> names(keys.size());
  std::ranges::transform(keys, names.begin(), &Key::name);
  entry.refuse("unknown key; did you mean '" + std::string(nearest(written, names)) + "'?");
}

bool is_boots_own_section(std::string_view name) {
  const std::string spelled = canonical(name);
  return spelled == "spring.task.execution" || spelled == "spring.task.execution.pool";
}

}  // namespace

Settings recognise(const Section& section, std::string_view section_name) {
  Settings settings;
  if (is_boots_own_section(section_name)) settings.dialect = Dialect::boot;
  for (const Entry& entry : section.entries) {
    std::string_view written = entry.key;
    if (canonical(written).starts_with("pool.")) {
      written.remove_prefix(written.find('.') + 1);
      settings.dialect = Dialect::boot;
    }
    const Key& key = find_key(entry, written);
    settings.dialect = std::max(settings.dialect, key.dialect);
    const auto [place, added] =
        settings.fields.emplace(key.field, Setting{{entry, *section.document}, key.form});
    if (!added) {
      const Entry& first = place->second.entry();
      entry.refuse("is given twice; '" + first.key + "' on line " + std::to_string(first.line) +
                   " sets the same");
    }
  }
  return settings;
}

const Setting* setting_blamed_by(const Settings& settings, std::string_view message) {
  const auto key = std::ranges::find(keys, message.substr(0, message.find(' ')), &Key::name);
  return key == keys.end() ? nullptr : settings.find(key->field);
}

}  // namespace creel::config
