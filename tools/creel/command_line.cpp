// Flags and dispatch, on CLI11.

#include <algorithm>
#include <exception>
#include <iostream>
#include <stdexcept>

#include <CLI/CLI.hpp>

#include "tools/creel/flags.hpp"
#include "tools/creel/subcommand.hpp"

namespace creel::cli {

Flag Flag::required() { return Flag(*option_->required()); }
Flag Flag::needs(Flag other) { return Flag(*option_->needs(other.option_)); }
Flag Flag::excludes(Flag other) { return Flag(*option_->excludes(other.option_)); }

Flag Flags::toggle(const std::string& names, bool& target, const std::string& help) {
  return Flag(*app_->add_flag(names, target, help));
}

Flag Flags::custom(const std::string& names, const std::string& type, Reader read, const std::string& help) {
  const auto read_named = [names, read = std::move(read)](const std::string& text) {
    try {
      read(text);
    } catch (const std::exception& error) {
      throw CLI::ValidationError(names, error.what());
    }
  };
  return Flag(*app_->add_option_function<std::string>(names, read_named, help)->type_name(type));
}

namespace {

int parse_and_run(const Subcommands& subcommands, int argc, char** argv) {
  CLI::App app("Measures and sizes creel thread pools.", "creel");
  app.set_version_flag("--version", "creel " CREEL_VERSION);
  app.require_subcommand(0, 1);  // Asking for one here would hide the name of a mistyped one.

  bool json = false;
  Subcommand* chosen = nullptr;
  for (Subcommand* subcommand : subcommands) {
    const About about = subcommand->about();
    CLI::App& verb = *app.add_subcommand(about.name, about.summary);
    verb.footer(std::string("Example:\n  ") + about.example);
    verb.callback([&chosen, subcommand] { chosen = subcommand; });
    Flags flags(verb);
    subcommand->declare(flags);
    flags.toggle("--json", json, "Print the result as JSON");
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  }
  if (chosen == nullptr) throw std::invalid_argument("name a subcommand; creel --help lists them");
  return chosen->run(json ? Format::json : Format::text);
}

// One line, with the prefix that the library's own messages already have.
std::string error_line(std::string message) {
  std::ranges::replace_if(message, [](unsigned char c) { return c < ' '; }, ' ');
  return message.starts_with("creel: ") ? message : "creel: " + message;
}

}  // namespace

int dispatch(const Subcommands& subcommands, int argc, char** argv) {
  try {
    const int code = parse_and_run(subcommands, argc, argv);
    if (!std::cout.flush()) throw std::runtime_error("cannot write to stdout");
    return code;
  } catch (const std::exception& error) {
    std::cerr << error_line(error.what()) << '\n';
    return exit_error;
  }
}

}  // namespace creel::cli
