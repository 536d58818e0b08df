#include "kit/sweep/page.hpp"

#include "core/text.hpp"
#include "kit/sweep/plots.hpp"
#include "kit/sweep/table.hpp"
#include "kit/wording/markup.hpp"

namespace stance::sweep {
namespace {

/// scenario::check_output knows the page by its generator.
constexpr std::string_view page_head = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="stance sweep">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --ink: #1c2128; --faint: #59636e; --rule: #d8dee4; --paper: #fff; --panel: #f4f6f8; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6edf3; --faint: #9ba6b1; --rule: #363e47; --paper: #14181d; --panel: #1e242b; }
}
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 1100px;
  margin: 0 auto; padding: 16px 20px 48px; overflow-wrap: anywhere; }
h1 { font-size: 24px; margin: 8px 0 2px; }
h2 { font-size: 18px; margin: 28px 0 8px; padding-top: 14px; border-top: 1px solid var(--rule); }
p { margin: 4px 0; }
pre { background: var(--panel); padding: 8px 12px; margin: 6px 0; white-space: pre-wrap; user-select: all; }
figcaption, summary, .faint { color: var(--faint); font-size: 13px; }
summary { cursor: pointer; }
.row { display: flex; flex-wrap: wrap; gap: 12px 28px; align-items: flex-start; }
figure { margin: 0; width: 520px; max-width: 100%; }
details { max-width: 100%; overflow-x: auto; flex: 1 1 440px; }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: 3px 9px; text-align: left; vertical-align: top; border-bottom: 1px solid var(--rule); }
.number { text-align: right; white-space: nowrap; }
svg { display: block; width: 100%; }
svg text { font-size: 12px; fill: var(--faint); }
svg .axis { font-size: 13px; fill: var(--ink); }
.grid { stroke: var(--rule); }
.line, .band { fill: none; stroke: currentColor; }
.band { opacity: 0.18; }
circle, rect { fill: currentColor; }
.legend { list-style: none; display: flex; flex-wrap: wrap; gap: 2px 14px; margin: 2px 0; padding: 0; font-size: 13px; }
.legend i { display: inline-block; width: 11px; height: 11px; margin-right: 5px; background: currentColor; }
.c0 { color: #2a7fc1; } .c1 { color: #e69f00; } .c2 { color: #009e73; } .c3 { color: #d55e00; } .c4 { color: #cc79a7; }
.c5 { color: #7a5cc7; } .c6 { color: #7cc7ee; } .c7 { color: #b5bd3a; } .c8 { color: #96613d; } .c9 { color: #9aa0a6; }
</style>
)";

std::string element(const std::string& tag, std::string_view text, const std::string& style = {}) {
  return "<" + tag + (style.empty() ? "" : " class=\"" + style + "\"") + ">" + wording::xml_escaped(text) + "</" + tag +
         ">";
}

std::string table_html(const Table& table) {
  constexpr std::size_t most_rows_open = 10;
  const auto style_of = [&](std::size_t column) { return table.columns[column].is_number ? "number" : ""; };
  std::string html = table.rows.size() <= most_rows_open ? "<details open>" : "<details>";
  html += "<summary>The numbers</summary><table><tr>";
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    html += element("th", table.columns[column].title, style_of(column));
  }
  for (const std::vector<std::string>& row : table.rows) {
    html += "</tr>\n<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      html += element("td", row[column], style_of(column));
    }
  }
  return html + "</tr></table></details>\n";
}

std::string section_html(const Plan& plan, const Finding& finding, const std::string& title) {
  const Table table = table_of(plan, finding);
  std::string html = "<section>" + element("h2", core::printable(title));
  html += (table.note.empty() ? "" : element("p", table.note, "faint")) + "<div class=\"row\">\n";
  for (const Plot& plot : plots_of(plan, finding)) {
    html += "<figure>" + plot.chart + element("figcaption", plot.caption) + "</figure>\n";
  }
  return html + table_html(table) + "</div></section>\n";
}

}  // namespace

std::string to_page(const Sweep& sweep, const Results& results, const Summary& summary,
                    const std::string& failing_command) {
  const Plan& plan = sweep.plan();
  const std::string title = "Sweep of " + core::printable(sweep.request().path);
  std::string about = size_text(plan);
  for (const std::string& setting : sweep.request().run.overrides) {
    about += ", " + core::printable(setting);
  }
  std::string html = std::string(page_head) + element("title", title) + "\n</head>\n<body>\n" + element("h1", title) +
                     element("p", about, "faint") + "\n";
  if (results.first_failure) {
    html += element("p", "The first failing run: " + results.first_failure->cause) + element("pre", failing_command);
    html += section_html(plan, summary.passed, "Runs that passed");
  } else {
    html += element("p", "Every run passed.");
  }
  for (const Finding& finding : summary.measures) {
    html += section_html(plan, finding, finding.title);
  }
  for (const Finding& finding : summary.states) {
    html += section_html(plan, finding, "Time in each state of " + finding.title);
  }
  return html + "</body>\n</html>\n";
}

}  // namespace stance::sweep
