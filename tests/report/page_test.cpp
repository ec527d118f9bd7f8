#include "tools/report/page.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace creel::report {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// Without the scripts, which would drown a failure's message.
std::string markup(const Page& page) {
  const std::string html = page.html();
  return html.substr(0, html.find("<script>"));
}

TEST(Page, EveryStringStaysText) {
  const std::string text = "<b>'&";
  const Axis axis{.title = text, .names = {text}};
  Page page(text);
  page.heading(text);
  page.paragraph(text);
  page.add(Table{.columns = {text}, .rows = {{{text}}}});
  page.add(BarChart{.title = text, .axis = axis, .bars = {{text, 1}}, .mark_name = text});
  page.add(
      LineChart{.title = text, .x = axis, .y = axis, .lines = {{text}}, .marked = MarkedPoint{text, {}}});

  const std::string html = markup(page);
  EXPECT_THAT(html, HasSubstr("<h2>&#60;b&#62;&#39;&#38;</h2>"));
  EXPECT_THAT(html, HasSubstr(R"("label":"&#60;b&#62;&#39;&#38;")"));
  EXPECT_THAT(html, Not(ContainsRegex("<b>|b>|<b&|;'&")));
}

TEST(Page, ChartsCarryTheirData) {
  Page page("title");
  page.add(BarChart{.title = "bars", .axis = {}, .bars = {{"a", 2.5, Tone::bad, 4}}});
  page.add(LineChart{.title = "lines",
                     .x = {},
                     .y = {},
                     .lines = {{"b", {{1, NAN}}}},
                     .marked = MarkedPoint{"best", {3, 7}}});
  const std::string html = markup(page);
  EXPECT_THAT(html, HasSubstr(R"({"label":"a","mark":4.0,"tone":"bad","value":2.5})"));
  EXPECT_THAT(html, HasSubstr(R"("points":[{"x":1.0,"y":null}])"));
  EXPECT_THAT(html, HasSubstr(R"("marked":{"at":{"x":3.0,"y":7.0},"name":"best"})"));
}

TEST(Page, EmbedsTheChartLibraryWithItsLicence) {
  const std::string html = Page("title").html();
  EXPECT_NE(html.find("Chart.js Contributors"), std::string::npos);
  EXPECT_NE(html.find("Released under the MIT License"), std::string::npos);
  EXPECT_EQ(html.find("<script src"), std::string::npos);
}

TEST(Page, AFailedSaveNamesTheFileAndTheCause) {
  EXPECT_THAT([] { Page("title").save("absent/page.html"); },
              testing::ThrowsMessage<std::system_error>(HasSubstr("absent/page.html: No such file")));
}

}  // namespace
}  // namespace creel::report
