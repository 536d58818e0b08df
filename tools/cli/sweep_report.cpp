#include "cli/sweep_report.hpp"

#include <algorithm>

#include "cli/system.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "kit/scenario/typed_value.hpp"
#include "kit/sweep/table.hpp"
#include "syntax/json_writer.hpp"
#include "syntax/value_json.hpp"

namespace stance::cli {
namespace {

void print_finding(const sweep::Plan& plan, const sweep::Finding& finding, Console& console) {
  const sweep::Table table = table_of(plan, finding);
  std::vector<std::string> titles;
  std::vector<std::size_t> widths;
  for (const sweep::Table::Column& column : table.columns) {
    std::size_t width = core::display_width(column.title);
    for (const std::vector<std::string>& row : table.rows) {
      width = std::max(width, core::display_width(row[widths.size()]));
    }
    titles.push_back(column.title);
    widths.push_back(width);
  }
  const auto line_of = [&](const std::vector<std::string>& row) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string room(widths[column] - core::display_width(row[column]), ' ');
      line += "  " + (table.columns[column].is_number ? room + row[column]
                                                      : row[column] + (column + 1 < row.size() ? room : ""));
    }
    return line;
  };
  console.print("\n" + console.paint(Colour::bold, core::printable(finding.title)) + "\n" +
                console.paint(Colour::dim, line_of(titles)) + "\n");
  for (const std::vector<std::string>& row : table.rows) {
    console.print(line_of(row) + "\n");
  }
  if (!table.note.empty()) {
    console.print("  " + table.note + "\n");
  }
}

void write_varied(syntax::JsonWriter& writer, const sweep::Plan& plan, std::size_t combination) {
  writer.key("values").begin_object();
  for (std::size_t index = 0; index < plan.variations.size(); ++index) {
    const sweep::Variation& variation = plan.variations[index];
    syntax::write_value(writer.key(variation.name),
                        scenario::parse_typed_value(plan.value(combination, index), variation.type));
  }
  writer.end();
}

void write_entry(syntax::JsonWriter& writer, const sweep::Entry& entry, sweep::Form form) {
  const sweep::Spread& spread = entry.spread;
  writer.begin_object().member("runs", entry.count);
  if (entry.missing > 0) {
    writer.member("no_value", entry.missing).member("cause", entry.cause);
  }
  if (form == sweep::Form::counts) {
    writer.key("counts").begin_object();
    for (const sweep::Part& part : entry.parts) {
      writer.member(part.label, static_cast<std::size_t>(part.amount));
    }
    writer.end();
  } else if (form == sweep::Form::share && entry.count > 0) {
    writer.member("true", entry.hits).member("share", spread.mean);
  } else if (entry.count > 0) {
    writer.member("mean", spread.mean).member("median", spread.median);
    writer.member("min", spread.least).member("max", spread.most);
  }
  if (spread.interval) {
    writer.key("interval").begin_array().value(spread.interval->low).value(spread.interval->high).end();
  }
  writer.end();
}

std::string path_for_shell(const std::string& path) {
  return quote_for_shell((path.starts_with('-') ? "./" : "") + path);
}

}  // namespace

void print_sweep_tables(const SweepReport& report, Console& console) {
  const sweep::Plan& plan = report.swept.plan();
  console.print(core::printable(report.swept.request().path) + ": " + size_text(plan) + "\n");
  print_finding(plan, report.summary.passed, console);
  for (const sweep::Finding& finding : report.summary.measures) {
    print_finding(plan, finding, console);
  }
  if (const auto& failure = report.results.first_failure) {
    const auto failed = std::count(report.results.passed.begin(), report.results.passed.end(), 0);
    console.print("\n" + console.paint(Colour::red, counted(static_cast<std::uint64_t>(failed), "run") + " failed.") +
                  " The first: " + failure->cause + "\nTo play it: " + report.failing_command + "\n");
  }
}

void print_sweep_json(const SweepReport& report, Console& console) {
  const sweep::Plan& plan = report.swept.plan();

  for (std::size_t combination = 0; combination < plan.combinations(); ++combination) {
    syntax::JsonWriter writer;
    write_varied(writer.begin_object().member("kind", "combination"), plan, combination);
    write_entry(writer.key("passed"), report.summary.passed.entries[combination], sweep::Form::share);
    writer.key("measures").begin_object();
    for (const sweep::Finding& finding : report.summary.measures) {
      write_entry(writer.key(finding.title), finding.entries[combination], finding.form);
    }
    console.print(writer.end().end().take() + "\n");
  }
  if (const auto& failure = report.results.first_failure) {
    syntax::JsonWriter last;
    write_varied(last.begin_object().member("kind", "failure"), plan, failure->run / plan.seeds);
    last.member("seed", failure->run % plan.seeds).member("message", failure->cause);
    console.print(last.member("command", report.failing_command).end().take() + "\n");
  }
}

std::string command_for_run(const std::string& program, const sweep::Sweep& swept, std::size_t run) {
  const scenario::RunOptions& options = swept.request().run;
  const std::size_t seeds = swept.plan().seeds;
  std::string command = quote_for_shell(program) + " run " + path_for_shell(swept.request().path) + " --seed " +
                        std::to_string(run % seeds);
  for (const std::string& setting : swept.settings(run / seeds)) {
    command += " --set " + quote_for_shell(setting);
  }
  command += options.ticks ? " --ticks " + std::to_string(*options.ticks) : "";
  command += options.dt ? " --dt " + core::format_float(*options.dt) : "";
  command += options.count ? " --count " + std::to_string(*options.count) : "";
  command += options.manifest.empty() ? "" : " --types " + path_for_shell(options.manifest);
  return core::printable(command);
}

}  // namespace stance::cli
