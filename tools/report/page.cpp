#include "tools/report/page.hpp"

#include <json/json.h>

#include <cerrno>
#include <cmath>
#include <format>
#include <fstream>
#include <system_error>
#include <utility>

#include "tools/report/assets.hpp"

namespace creel::report {
namespace {

// The one way into the page, for elements and for attributes in single quotes.
std::string escaped(const std::string& text) {
  std::string html;
  for (const char c : text) {
    if (c == '&' || c == '<' || c == '>' || c == '\'' || c == '\0') {
      html += std::format("&#{};", static_cast<int>(c));
    } else {
      html += c;
    }
  }
  return html;
}

const char* name_of(Tone tone) {
  if (tone == Tone::plain) return "plain";
  return tone == Tone::good ? "good" : "bad";
}

Json::Value to_json(double number) { return std::isfinite(number) ? Json::Value(number) : Json::Value(); }

Json::Value to_json(Point point) {
  Json::Value json;
  json["x"] = to_json(point.x);
  json["y"] = to_json(point.y);
  return json;
}

Json::Value to_json(const Axis& axis) {
  Json::Value json;
  json["title"] = axis.title;
  json["logarithmic"] = axis.logarithmic;
  for (const std::string& name : axis.names) json["names"].append(name);
  return json;
}

// page.js draws on the canvas what its data-chart attribute describes.
std::string figure(const char* kind, std::size_t number, const std::string& title, const Json::Value& chart) {
  Json::StreamWriterBuilder writer;
  writer["indentation"] = "";
  writer["precision"] = 8;
  return std::format(
      "<figure class='{0}' id='chart-{3}'><figcaption><a href='#chart-{3}'>{1}</a></figcaption>"
      "<div><canvas role='img' aria-label='{1}' data-chart='{2}'></canvas></div></figure>\n",
      kind, escaped(title), escaped(Json::writeString(writer, chart)), number);
}

}  // namespace

Page::Page(std::string title) : title_(std::move(title)) {}

void Page::heading(const std::string& text) { body_ += std::format("<h2>{}</h2>\n", escaped(text)); }

void Page::paragraph(const std::string& text) { body_ += std::format("<p>{}</p>\n", escaped(text)); }

void Page::add(const Table& table) {
  const auto alignment = [&](std::size_t column) { return column < table.text_columns ? "text" : "figure"; };
  body_ += "<div class='table' tabindex='0'><table>\n<thead><tr>";
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    body_ += std::format("<th class='{}'>{}</th>", alignment(column), escaped(table.columns[column]));
  }
  body_ += "</tr></thead>\n<tbody>\n";
  for (const std::vector<Cell>& row : table.rows) {
    body_ += "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      body_ += std::format("<td class='{} {}'>{}</td>", alignment(column), name_of(row[column].tone),
                           escaped(row[column].text));
    }
    body_ += "</tr>\n";
  }
  body_ += "</tbody></table></div>\n";
}

void Page::add(const BarChart& chart) {
  Json::Value json;
  json["axis"] = to_json(chart.axis);
  json["markName"] = chart.mark_name;
  json["bars"] = Json::arrayValue;
  for (const Bar& bar : chart.bars) {
    Json::Value& entry = json["bars"].append(Json::objectValue);
    entry["label"] = bar.label;
    entry["value"] = to_json(bar.value);
    entry["tone"] = name_of(bar.tone);
    entry["mark"] = to_json(bar.mark.value_or(NAN));
  }
  body_ += figure("bars", ++charts_, chart.title, json);
}

void Page::add(const LineChart& chart) {
  Json::Value json;
  json["x"] = to_json(chart.x);
  json["y"] = to_json(chart.y);
  json["lines"] = Json::arrayValue;
  for (const Line& line : chart.lines) {
    Json::Value& entry = json["lines"].append(Json::objectValue);
    entry["name"] = line.name;
    entry["dashed"] = line.dashed;
    entry["points"] = Json::arrayValue;
    for (const Point point : line.points) entry["points"].append(to_json(point));
  }
  if (chart.marked) {
    json["marked"]["name"] = chart.marked->name;
    json["marked"]["at"] = to_json(chart.marked->at);
  }
  body_ += figure("lines", ++charts_, chart.title, json);
}

std::string Page::html() const {
  return std::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<main>
<h1>{0}</h1>
{2}<footer>Made by creel. Charts by Chart.js, under the MIT licence.</footer>
</main>
<script>{3}</script>
<script>{4}</script>
</body>
</html>
)",
                     escaped(title_), page_css, body_, chart_js, page_js);
}

void Page::save(const std::filesystem::path& file) const {
  std::ofstream out(file, std::ios::binary);
  out << html();
  out.close();
  if (!out) throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
}

}  // namespace creel::report
