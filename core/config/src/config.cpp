#include <creel/config.hpp>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

#include "apply.hpp"
#include "fault.hpp"
#include "section.hpp"
#include "settings.hpp"
#include "yaml_tree.hpp"

namespace creel {
namespace {

constexpr std::size_t max_file_size = std::size_t{1} << 20;

// Keys and values come from the file, and may be long or hold control characters.
std::string one_line(std::string text) {
  constexpr std::size_t kept = 200;
  if (text.size() > 2 * kept) text.replace(kept, text.size() - 2 * kept, "...");
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, '?');
  return text;
}

void check_resolves(const Options& options, const config::Settings& settings, config::Fault section) {
  try {
    static_cast<void>(resolve(options));
  } catch (const std::invalid_argument& error) {
    std::string_view cause = error.what();
    if (constexpr std::string_view prefix = "creel: "; cause.starts_with(prefix))
      cause.remove_prefix(prefix.size());
    section.cause = cause;
    if (const config::Setting* blamed = config::setting_blamed_by(settings, cause)) {
      blamed->entry().refuse(section.cause);
    }
    throw std::move(section);
  }
}

}  // namespace

ConfigError::ConfigError(const std::string& file, std::size_t line, const std::string& key,
                         const std::string& cause)
    : std::runtime_error(file + (line == 0 ? "" : ':' + std::to_string(line)) + ": " +
                         (key.empty() ? "" : one_line(key) + ": ") + one_line(cause)),
      file_(file),
      line_(line),
      key_(key) {}

Options parse_options(std::string_view yaml, std::string_view section, Options base,
                      const std::string& origin) {
  if (yaml.size() > max_file_size) throw ConfigError(origin, 0, "", "is larger than 1 MiB");
  try {
    const config::Section found = config::find_section(config::parse_documents(yaml), section);
    const config::Settings settings = config::recognise(found, section);
    config::apply_settings(settings, section, base);
    check_resolves(base, settings, {found.line, std::string(section), ""});
    return base;
  } catch (const config::Fault& fault) {
    throw ConfigError(origin, fault.line, fault.key, fault.cause);
  }
}

Options load_options(const std::filesystem::path& file, std::string_view section, Options base) {
  std::string yaml(max_file_size + 1, '\0');
  std::ifstream in(file, std::ios::binary);
  in.read(yaml.data(), static_cast<std::streamsize>(yaml.size()));
  if (!in.is_open() || in.bad())
    throw ConfigError(file, 0, "", std::string("cannot be read: ") + std::strerror(errno));
  yaml.resize(static_cast<std::size_t>(in.gcount()));
  return parse_options(yaml, section, std::move(base), file);
}

}  // namespace creel
