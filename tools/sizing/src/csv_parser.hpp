#pragma once

#include <csv.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace creel::sizing {

/// libcsv's strict parser, fed one line at a time.
class CsvParser {
 public:
  enum class [[nodiscard]] Result { row, unfinished, misplaced_quote };

  explicit CsvParser(char delimiter) {
    csv_init(&parser_, CSV_STRICT | CSV_REPALL_NL);
    csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
  }
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;
  ~CsvParser() { csv_free(&parser_); }

  /// Takes a line that ends in its only line break. A row is unfinished while a quoted cell goes on.
  Result feed(std::string_view line) {
    if (row_ended_) cells_.clear();
    row_ended_ = false;
    if (csv_parse(&parser_, line.data(), line.size(), on_cell, on_row, this) != line.size()) {
      return Result::misplaced_quote;
    }
    return row_ended_ ? Result::row : Result::unfinished;
  }

  /// The cells of the row that `feed` last reported.
  [[nodiscard]] const std::vector<std::string>& cells() const { return cells_; }

 private:
  static void on_cell(void* text, std::size_t size, void* self) {
    static_cast<CsvParser*>(self)->cells_.emplace_back(
        std::string_view(static_cast<const char*>(text), size));
  }
  static void on_row(int /*terminator*/, void* self) { static_cast<CsvParser*>(self)->row_ended_ = true; }

  csv_parser parser_{};
  std::vector<std::string> cells_;
  bool row_ended_ = false;
};

}  // namespace creel::sizing
