// The HTML report: the files under page/ and the records, in one file that loads nothing else.
#include "reference/embedded.h"
#include "reports/json.h"
#include "reports/report.h"

namespace ulpgate {

std::string to_html(std::span<const NamedReport> reports) {
  // Without a '<', nothing in the data can close its script element.
  std::string data;
  for (const char c : to_page_json(reports)) data += c == '<' ? "\\u003c" : std::string{c};

  std::string page(reports_files().at("page.html"));
  const auto fill = [&](const std::string& slot, std::string_view text) {
    const std::string marker = "{{" + slot + "}}";
    page.replace(page.find(marker), marker.size(), text);
  };
  for (const char* name : {"page.css", "plots.js", "speed.js", "page.js"})
    fill(name, reports_files().at(name));
  fill("data", data);  // Last, so that a marker in a user's text stays text.
  return page;
}

}  // namespace ulpgate
