#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// One self-contained HTML page of text, tables and charts. Every string given here is shown as text, never
// read as markup.

namespace creel::report {

enum class Tone { plain, good, bad };

struct Cell {
  std::string text;
  Tone tone = Tone::plain;
};

struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows = {};
  std::size_t text_columns = 1;  ///< This many are aligned left; the rest hold figures.
};

struct Axis {
  std::string title;
  bool logarithmic = false;
  /// If given, the axis has these names at 0, 1, 2 and so on, in place of numbers.
  std::vector<std::string> names = {};
};

struct Bar {
  std::string label;
  double value = 0;
  Tone tone = Tone::plain;
  std::optional<double> mark = {};  ///< A tick across the bar's lane, such as its target.
};

/// Horizontal bars, which start at 1 on a logarithmic axis and at 0 otherwise.
struct BarChart {
  std::string title;
  Axis axis;
  std::vector<Bar> bars = {};
  std::string mark_name = {};  ///< What the legend calls the ticks.
};

/// A point that is not finite leaves a gap in its line.
struct Point {
  double x = 0;
  double y = 0;
};

struct Line {
  std::string name;
  std::vector<Point> points = {};
  bool dashed = false;  ///< For a goal or a limit: drawn in grey, without dots.
};

struct MarkedPoint {
  std::string name;
  Point at;
};

/// Lines of the same name have the same colour throughout a page.
struct LineChart {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Line> lines = {};
  std::optional<MarkedPoint> marked = {};
};

/// Blocks appear in the order they are added. Line charts that follow each other share a row if they fit.
/// At the address that ends in "#chart-N", the Nth chart fills the window, for a screenshot.
class Page {
 public:
  explicit Page(std::string title);

  void heading(const std::string& text);
  void paragraph(const std::string& text);
  void add(const Table& table);
  void add(const BarChart& chart);
  void add(const LineChart& chart);

  [[nodiscard]] std::string html() const;
  /// Throws std::system_error, which names the file.
  void save(const std::filesystem::path& file) const;

 private:
  std::string title_;
  std::string body_;
  std::size_t charts_ = 0;
};

}  // namespace creel::report
