#include <creel/sizing/trace.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <optional>
#include <random>
#include <utility>

#include "csv_parser.hpp"

namespace creel::sizing {
namespace {

constexpr std::size_t max_row_size = std::size_t{1} << 20;
constexpr std::size_t max_lines_before_header = 100;

enum Column : std::size_t { arrival, cpu, blocked, outcome };
constexpr std::array<std::string_view, 4> column_names{"arrival_us", "cpu_us", "blocked_us", "outcome"};

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// "Arrival (µs)" and "arrival_us" are both "arrivalus".
std::string letters_of(std::string_view text) {
  std::string letters;
  for (const char c : text) {
    if (c >= 'A' && c <= 'Z') letters += static_cast<char>(c - 'A' + 'a');
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) letters += c;
    if (c == '\xb5' || c == '\xbc') letters += 'u';  // the last byte of the micro sign, and of mu
  }
  return letters;
}

// Whether the separator in "1.500" or "1,500" could be there to group thousands.
bool could_group_thousands(std::string_view number, std::size_t separator) {
  return separator >= 1 && separator <= 3 && number.size() == separator + 4 && !number.starts_with('0');
}

class TraceReader {
 public:
  TraceReader(std::istream& in, const std::string& origin) : in_(*in.rdbuf()), origin_(origin) {}

  Trace read(std::uint64_t seed) && {
    read_header();
    CsvParser parser(delimiter_);
    while (read_row(parser)) add_row(parser.cells());
    for (const DecimalMark& mark : marks_) {
      if (mark.doubt && !mark.certain) throw TraceError(*mark.doubt);
    }
    return finish(seed);
  }

 private:
  // With a delimiter other than the comma, a mark is taken as decimal once some number shows that it is.
  struct DecimalMark {
    bool certain = false;
    std::optional<std::string> doubt;
  };

  [[nodiscard]] std::string located(const std::string& cause) const {
    return origin_ + ':' + std::to_string(row_line_) + ": " + cause;
  }
  [[noreturn]] void refuse(const std::string& cause) const { throw TraceError(located(cause)); }

  static std::string describe(Column column, std::string_view cell) {
    std::string shown(cell.substr(0, 40));
    std::ranges::replace_if(shown, [](unsigned char c) { return c < ' '; }, '?');
    return std::string(column_names[column]) + " is '" + shown + "', ";
  }

  // Leaves the next line in line_, ending in '\n' whatever it ended in.
  bool read_line() {
    constexpr int end = std::char_traits<char>::eof();
    line_.clear();
    int c = in_.sbumpc();
    if (c == end) return false;
    ++lines_read_;
    for (; c != end && c != '\n' && c != '\r'; c = in_.sbumpc()) {
      if (c == '\0') refuse("the file is binary or UTF-16; save it as CSV in UTF-8");
      if (++row_size_ > max_row_size) refuse("the row is longer than 1 MiB; is a quote never closed?");
      line_ += static_cast<char>(c);
    }
    if (c == '\r' && in_.sgetc() == '\n') in_.sbumpc();
    if (lines_read_ == 1 && line_.starts_with("\xef\xbb\xbf")) line_.erase(0, 3);
    line_ += '\n';
    return true;
  }

  bool begin_row() {
    row_line_ = lines_read_ + 1;
    row_size_ = 0;
    return read_line();
  }

  bool read_row(CsvParser& parser) {
    if (!begin_row()) return false;
    for (auto result = parser.feed(line_); result != CsvParser::Result::row; result = parser.feed(line_)) {
      if (result == CsvParser::Result::misplaced_quote) refuse("a quote is in the middle of a cell");
      if (!read_line()) refuse("a quote is never closed");
    }
    return true;
  }

  // The header is the first line that some delimiter splits into the three names.
  void read_header() {
    std::optional<std::string> near_miss;
    while (lines_read_ < max_lines_before_header && begin_row()) {
      for (const char delimiter : {',', ';', '\t', '|'}) {
        CsvParser parser(delimiter);
        if (parser.feed(line_) != CsvParser::Result::row) continue;
        find_columns(parser.cells());
        const std::span times = std::span(columns_).first<outcome>();
        const auto missing = std::ranges::find(times, std::optional<std::size_t>());
        if (missing == times.end()) {
          delimiter_ = delimiter;
          width_ = parser.cells().size();
          return;
        }
        if (!near_miss && std::ranges::any_of(times, [](const auto& place) { return place.has_value(); })) {
          const auto column = static_cast<std::size_t>(missing - times.begin());
          near_miss = located("the header has no column " + std::string(column_names[column]));
        }
      }
    }
    throw TraceError(
        near_miss.value_or(origin_ + ": no header with the columns arrival_us, cpu_us and blocked_us"));
  }

  void find_columns(const std::vector<std::string>& cells) {
    columns_ = {};
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const auto name = std::ranges::find(column_names, letters_of(cells[i]), letters_of);
      if (name == column_names.end()) continue;
      if (std::exchange(columns_[static_cast<std::size_t>(name - column_names.begin())], i)) {
        refuse("the header has two columns " + std::string(*name));
      }
    }
  }

  void add_row(const std::vector<std::string>& cells) {
    const auto filled =
        std::ranges::find_if(cells.rbegin(), cells.rend(), [](const auto& c) { return !trim(c).empty(); });
    const auto used = static_cast<std::size_t>(cells.rend() - filled);
    if (used == 0) return;
    if (used > width_) {
      refuse("the row has " + std::to_string(used) + " cells, but the header has " + std::to_string(width_));
    }
    if (jobs_.size() == max_tasks) refuse("the trace has more than " + std::to_string(max_tasks) + " tasks");
    const auto cell = [&](Column column) {
      const std::size_t place = columns_[column].value_or(used);
      return place < used ? trim(cells[place]) : std::string_view();
    };
    Job& job = jobs_.emplace_back(Job{read_time(arrival, cell(arrival)), not_measured, not_measured});
    if (cell(cpu).empty() && cell(blocked).empty()) {
      if (const std::string fate = letters_of(cell(outcome)); fate == "unrun" || fate == "unfinished") return;
    }
    job.cpu = read_time(cpu, cell(cpu));
    job.blocked = read_time(blocked, cell(blocked));
  }

  Duration read_time(Column column, std::string_view cell) {
    if (cell.empty()) refuse(std::string(column_names[column]) + " is missing");
    number_ = cell.substr(cell.starts_with('+') ? 1 : 0);
    if (delimiter_ != ',') accept_decimal_mark(column, cell);
    double value = 0;
    const char* last = number_.data() + number_.size();
    const auto [end, error] = std::from_chars(number_.data(), last, value);
    if (error != std::errc{} || end != last || !std::isfinite(value)) {
      refuse(describe(column, cell) + "which is not a plain number such as 1500 or 1500.25");
    }
    if (value < 0) refuse(describe(column, cell) + "which is negative");
    if (!in_range(Duration(value))) refuse(describe(column, cell) + "which is too large to be microseconds");
    // Spreadsheets save an epoch time in a narrow column as 1.7E+15, which puts all arrivals at one instant.
    if (value >= 1e12 && number_.find_first_of("eE") < 13) {
      refuse(describe(column, cell) + "which has lost digits; format the column as a whole number");
    }
    return Duration(value);
  }

  void accept_decimal_mark(Column column, std::string_view cell) {
    const std::size_t place = number_.find_first_of(".,");
    if (place == std::string::npos) return;
    DecimalMark& mark = marks_[number_[place] == '.' ? 0 : 1];
    if (!could_group_thousands(number_, place)) {
      mark.certain = true;
    } else if (!mark.doubt) {
      mark.doubt =
          located(describe(column, cell) +
                  "where the separator could mark decimals or thousands; save it without the separator, "
                  "or with commas between the cells");
    }
    number_[place] = '.';
  }

  Trace finish(std::uint64_t seed) {
    if (jobs_.empty()) throw TraceError(origin_ + ": the trace has no tasks");
    if (!std::ranges::is_sorted(jobs_, {}, &Job::arrival)) std::ranges::stable_sort(jobs_, {}, &Job::arrival);
    const Duration first = jobs_.front().arrival;
    std::vector<const Job*> measured;
    for (Job& job : jobs_) {
      job.arrival -= first;
      if (job.cpu != not_measured) measured.push_back(&job);
    }
    if (measured.empty()) throw TraceError(origin_ + ": no task of the trace ran, so it has no times");
    std::mt19937_64 random(seed);
    for (Job& job : jobs_) {
      if (job.cpu != not_measured) continue;
      const Job& model = *measured[random() % measured.size()];
      job = {job.arrival, model.cpu, model.blocked};
    }
    const std::size_t unmeasured = jobs_.size() - measured.size();
    return {std::move(jobs_), unmeasured};
  }

  static constexpr Duration not_measured{-1};

  std::streambuf& in_;
  const std::string& origin_;
  std::string line_;
  std::size_t lines_read_ = 0;
  std::size_t row_line_ = 0;
  std::size_t row_size_ = 0;

  char delimiter_ = ',';
  std::size_t width_ = 0;
  std::array<std::optional<std::size_t>, column_names.size()> columns_;
  std::array<DecimalMark, 2> marks_;  // the point, the comma
  std::string number_;
  std::vector<Job> jobs_;
};

}  // namespace

Trace read_trace(std::istream& in, const std::string& origin, std::uint64_t seed) {
  try {
    return TraceReader(in, origin).read(seed);
  } catch (const std::ios_base::failure& error) {
    throw TraceError(origin + ": cannot be read: " + error.code().message());
  }
}

Trace read_trace(const std::filesystem::path& file, std::uint64_t seed) {
  std::ifstream in(file, std::ios::binary);
  if (!in) throw TraceError(file.string() + ": cannot be read: " + std::strerror(errno));
  return read_trace(in, file, seed);
}

}  // namespace creel::sizing
