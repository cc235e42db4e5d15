// JUnit XML: one test for each case and mode, which fails exactly when it sets the exit status.
#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "reports/report.h"

namespace ulpgate {
namespace {

// XML cannot hold most control characters, even escaped, nor bytes that are not UTF-8.
std::string xml_text(const std::string& text) {
  std::wstring wide = pugi::as_wide(text);
  std::ranges::replace_if(
      wide, [](wchar_t c) { return c < L' ' && c != L'\n' && c != L'\t'; }, L'\ufffd');
  return pugi::as_utf8(wide);
}

void set(pugi::xml_node node, const char* name, const std::string& value) {
  node.append_attribute(name) = xml_text(value).c_str();
}

pugi::xml_node add_test(pugi::xml_node suite, const std::string& id, const std::string& name,
                        double seconds) {
  pugi::xml_node test = suite.append_child("testcase");
  set(test, "classname", id.substr(0, id.rfind('/')));
  set(test, "name", name);
  set(test, "time", fmt::format("{:.3f}", seconds));
  return test;
}

void add_outcome(pugi::xml_node test, const char* element, std::string_view type,
                 const std::string& message, const std::string& detail) {
  pugi::xml_node outcome = test.append_child(element);
  set(outcome, "message", fmt::format("{}: {}", type, message));
  outcome.text() = xml_text(detail).c_str();
}

void add_regression(pugi::xml_node test, const Diff& diff, const Difference& difference) {
  add_outcome(test, "failure", name_of(difference.change), difference.reason,
              describe_evidence(diff, difference));
}

void add_case(pugi::xml_node suite, const Report& report, const CaseRecord& record) {
  pugi::xml_node test = add_test(suite, record.id, label(record), record.seconds);
  const std::string worst = describe_worst(report.run.environment, record);
  const Status status = status_of(record.verdict);
  const Difference* difference = report.diff ? find_difference(*report.diff, record) : nullptr;
  if (status == Status::conforms && difference && difference->status != Status::conforms) {
    add_regression(test, *report.diff, *difference);
  } else if (record.verdict == Verdict::pass) {
    test.append_child("system-out").text() = xml_text(worst).c_str();
  } else {
    const char* element = status == Status::conforms ? "skipped"
                          : status == Status::fails  ? "failure"
                                                     : "error";
    add_outcome(test, element, name_of(record.verdict), describe_outcome(record), worst);
  }
}

void add_totals(pugi::xml_node node, pugi::xml_node suite) {
  const auto count = [&](const char* child) {
    return std::count_if(suite.begin(), suite.end(),
                         [&](pugi::xml_node test) { return !test.child(child).empty(); });
  };
  double seconds = 0;
  int tests = 0;
  for (const pugi::xml_node test : suite.children("testcase")) {
    seconds += test.attribute("time").as_double();
    ++tests;
  }
  set(node, "name", "ulpgate");
  node.append_attribute("tests") = tests;
  node.append_attribute("failures") = count("failure");
  node.append_attribute("errors") = count("error");
  node.append_attribute("skipped") = count("skipped");
  set(node, "time", fmt::format("{:.3f}", seconds));
}

}  // namespace

std::string to_junit(const Report& report) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  pugi::xml_node suite = root.append_child("testsuite");
  pugi::xml_node properties = suite.append_child("properties");
  for (const auto& [name, value] : {std::pair{"device", describe_device(report.run.environment)},
                                    {"settings", describe_settings(report.run.environment)}}) {
    const pugi::xml_node property = properties.append_child("property");
    set(property, "name", name);
    set(property, "value", value);
  }
  for (const CaseRecord& record : report.run.cases) add_case(suite, report, record);
  if (report.diff != nullptr) {
    for (const Difference& lost : report.diff->cases) {
      if (lost.after != nullptr || lost.status == Status::conforms) continue;
      add_regression(add_test(suite, lost.id, label(lost.id, lost.mode, lost.width), 0),
                     *report.diff, lost);
    }
  }
  if (status_of(report.run.cases) == Status::could_not_run &&
      std::ranges::count(report.run.cases, Verdict::error, &CaseRecord::verdict) == 0) {
    add_outcome(add_test(suite, "ulpgate", "ulpgate", 0), "error", "error", "no case ran", "");
  }
  add_totals(root, suite);
  add_totals(suite, suite);
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace ulpgate
