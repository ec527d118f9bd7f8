#include "checker/sites.hpp"

#include <array>

namespace creel::model {
namespace {

struct Entry {
  const char* path = nullptr;
  Site site;
  std::memory_order order = std::memory_order_relaxed;
};

// Open addressing, because a run's threads must not allocate on the checker's behalf.
std::array<Entry, 4096> entries;
std::optional<Weakening> weakened;

}  // namespace

std::memory_order order_at(const Step& step) noexcept {
  const std::source_location& where = step.where;
  if (step.order == std::memory_order_relaxed || where.line() == 0) return step.order;
  for (std::size_t i = where.line() * 131 + where.column();; ++i) {
    Entry& entry = entries[i % entries.size()];
    if (entry.path == nullptr) {
      const Site site{short_path(where.file_name()), where.line(), where.column(), step.op, step.order};
      entry = {where.file_name(), site, weakened && weakened->site == site ? weakened->to : step.order};
    }
    if (entry.path == where.file_name() && entry.site.line == where.line() &&
        entry.site.column == where.column() && entry.site.order == step.order)
      return entry.order;
  }
}

void weaken(const Weakening& weakening) noexcept {
  weakened = weakening;
  entries = {};
}

std::vector<Site> take_reached_sites() {
  std::vector<Site> sites;
  for (const Entry& entry : entries) {
    if (entry.path != nullptr && !entry.site.file.starts_with("tests/")) sites.push_back(entry.site);
  }
  entries = {};
  return sites;
}

const char* short_path(const char* path) noexcept {
  // A compiler cache makes some paths relative.
  const std::string_view own = std::source_location::current().file_name();
  for (const std::string_view top : {{CREEL_SOURCE_DIR "/"}, own.substr(0, own.rfind("tests/model/"))}) {
    if (std::string_view(path).starts_with(top)) return path + top.size();
  }
  return path;
}

}  // namespace creel::model
