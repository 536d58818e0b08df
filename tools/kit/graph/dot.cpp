#include <algorithm>
#include <string_view>

#include "kit/graph/diagram.hpp"
#include "kit/graph/graph.hpp"

namespace stance::graph {
namespace {

/// For a label in angle brackets, where Graphviz reads markup, and also expands `\N` and its like.
std::string dot_text(std::string_view text) {
  std::string escaped;
  for (const char character : text) {
    switch (character) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '[': escaped += "&#91;"; break;  // Its XML reader takes a lone bracket for markup.
      case ']': escaped += "&#93;"; break;
      case '\\': escaped += "\\\\"; break;
      default: escaped += character; break;  // Not our enum.
    }
  }
  return escaped.empty() ? " " : escaped;
}

struct TriggerLook {
  std::string css_class;
  std::string colour;
};

TriggerLook look_of(model::Trigger trigger) {
  switch (trigger) {
    case model::Trigger::event: return {"event", "#2563eb"};
    case model::Trigger::after:
    case model::Trigger::every: return {"timer", "#b45309"};
    case model::Trigger::immediate: return {"immediate", "#9333ea"};
    case model::Trigger::polled: break;
  }
  return {"polled", "#475569"};
}

std::string dot_caption(const Caption& caption) {
  std::vector<std::string> lines = caption.details;
  if (!caption.trigger.empty()) {
    lines.insert(lines.begin(), caption.trigger);
  }
  lines.insert(lines.end(), caption.actions.begin(), caption.actions.end());
  std::string text;
  for (const std::string& line : lines) {
    const bool is_first = text.empty();
    text += dot_text((is_first && !caption.rank.empty() ? caption.rank + ". " : "") + line) + R"(<br align="left"/>)";
  }
  return text;
}

std::string small_text(const std::string& colour, const std::string& text) {
  return R"(<font point-size="10" color=")" + colour + "\">" + text + "</font>";
}

/// One cell, so that the step can be lit as a whole. Graphviz gives a cell its id only if it is a link.
std::string dot_row(const Shape& row) {
  std::string lines;
  if (!row.remark.empty()) {
    lines += small_text("#64748b", dot_caption({.trigger = row.remark}));
  }
  for (const Caption& line : row.lines) {
    lines += small_text(look_of(line.kind).colour, dot_caption(line));
  }
  return R"(<tr><td id=")" + row.id +
         R"(" href="#" align="left" bgcolor="white" cellpadding="0"><table border="0" cellspacing="0" cellpadding="2">)"
         R"(<tr><td align="left" valign="top" width="48">)" +
         small_text("#0f172a", "<b>" + dot_text(row.title) + "</b>") + R"(</td><td align="left" width="96">)" + lines +
         "</td></tr></table></td></tr>";
}

std::string dot_label(const Shape& shape, const std::string& rows = "") {
  const std::string align = shape.is_frame() || !rows.empty() ? R"( align="left")" : "";
  std::string label = R"(<<table border="0" cellspacing="0" cellpadding="1">)";
  if (!shape.title.empty()) {
    label += "<tr><td" + align + "><b>" + dot_text(shape.title) + "</b>" +
             (shape.remark.empty() ? "" : small_text("#64748b", "&#160;&#160;" + shape.remark)) + "</td></tr>";
  }
  for (const Caption& line : shape.lines) {
    label += R"(<tr><td align="left">)" + small_text(look_of(line.kind).colour, dot_caption(line)) + "</td></tr>";
  }
  return label + rows + "</table>>";
}

std::string dot_look(const Diagram& diagram, const Shape& shape) {
  const std::string dashes = shape.is_region ? R"(style="rounded,filled,dashed", )" : "";
  switch (shape.kind) {
    case Shape::Kind::final_state: return R"(class="state final", peripheries=2, label=)" + dot_label(shape);
    case Shape::Kind::list: {
      std::string rows;
      for (const std::size_t row : shape.rows) {
        rows += dot_row(diagram.shapes[row]);
      }
      return R"(class="state sequence", margin="0.1,0.07", )" + dashes + "label=" + dot_label(shape, rows);
    }
    case Shape::Kind::global:
      return R"(class="state global", style="rounded,filled,dashed", fillcolor="#f1f5f9", label=)" + dot_label(shape);
    case Shape::Kind::outside:
      return R"(class="state outside", style="rounded,dotted", fontcolor="#64748b", label=)" + dot_label(shape);
    case Shape::Kind::any:
    case Shape::Kind::previous:
      return R"(class="marker", style="rounded,filled,dashed", fillcolor="#f1f5f9", fontcolor="#475569", )"
             R"(fontsize=10, width=0.5, height=0.26, margin="0.1,0.02", label=")" +
             shape.title + "\"";
    case Shape::Kind::initial: return R"(class="dot", shape=point, width=0.13, color="#334155", fillcolor="#334155")";
    case Shape::Kind::fork: return R"(class="dot", shape=point, width=0.07, color="#334155", fillcolor="#334155")";
    case Shape::Kind::choice:
      return R"(class="marker", shape=diamond, style=filled, width=0.24, height=0.24, label="")";
    case Shape::Kind::row:
    case Shape::Kind::state:
    case Shape::Kind::group: break;
  }
  return R"(class="state", )" + dashes + "label=" + dot_label(shape);
}

void write_dot_members(std::string& dot, const Diagram& diagram, const Shape& frame, const std::string& indent) {
  for (const std::size_t member : frame.members) {
    const Shape& shape = diagram.shapes[member];
    if (!shape.is_frame()) {
      dot += indent + shape.id + " [id=" + shape.id + ", " + dot_look(diagram, shape) + "];\n";
      continue;
    }
    const char* const look = shape.is_region ? R"(class="region", style="rounded,filled,dashed", fillcolor="#f8fafc")"
                                             : R"(class="group", style="rounded,filled", fillcolor="#f1f5f9")";
    dot += indent + "subgraph cluster_" + shape.id + " {\n";
    dot += indent + "  graph [id=" + shape.id + ", " + look + R"(, color="#94a3b8", fontsize=12, margin=14, label=)" +
           dot_label(shape) + "];\n";
    write_dot_members(dot, diagram, shape, indent + "  ");
    dot += indent + "}\n";
  }
}

/// Graphviz joins nodes only. An arrow goes to a node in the frame, and is cut off at the frame's edge.
const Shape& node_for(const Diagram& diagram, std::size_t index, bool skip_initial) {
  const Shape& shape = diagram.shapes[index];
  if (!shape.is_frame()) {
    return shape;
  }
  const bool skips = skip_initial && diagram.shapes[shape.members.front()].kind == Shape::Kind::initial;
  return node_for(diagram, shape.members[skips ? 1 : 0], skip_initial);
}

/// From there, an arrow that leaves the picture's only frame need not pass the states in it.
const Shape& last_node_in(const Diagram& diagram, const Shape& frame) {
  if (!frame.is_frame()) {
    return frame;
  }
  // Arrows come in by the first region. If they left by another, the layout would put that one below it.
  if (const Shape& first = diagram.shapes[frame.members.front()]; first.is_region) {
    return last_node_in(diagram, first);
  }
  const auto last = std::find_if(frame.members.rbegin(), frame.members.rend(),
                                 [&](std::size_t member) { return diagram.shapes[member].stands_for_states(); });
  return last_node_in(diagram, diagram.shapes[*last]);
}

std::string dot_arrow(const Diagram& diagram, const Arrow& arrow) {
  const Shape& from = diagram.shapes[arrow.from];
  const Shape& to = diagram.shapes[arrow.to];
  const Shape& tail =
      to.kind == Shape::Kind::outside ? last_node_in(diagram, from) : node_for(diagram, arrow.from, true);
  std::string dot = "  " + tail.id + " -> " + node_for(diagram, arrow.to, false).id + " [";
  // The frame's margin would take the room of the words.
  dot += (from.is_frame() && to.kind == Shape::Kind::outside) || (to.is_frame() && from.kind == Shape::Kind::outside)
             ? "minlen=2, "
             : "";
  dot += from.is_frame() ? "ltail=cluster_" + from.id + ", " : "";
  dot += to.is_frame() ? "lhead=cluster_" + to.id + ", " : "";
  if (arrow.id.empty()) {
    return dot + "id=to_" + to.id + ", class=start, color=\"#334155\", weight=8];\n";
  }
  const std::string colour = "\"" + look_of(arrow.caption.kind).colour + "\"";
  dot += "id=" + arrow.id + ", class=" + look_of(arrow.caption.kind).css_class + ", color=" + colour +
         ", fontcolor=" + colour;
  dot += to.kind == Shape::Kind::fork ? ", arrowhead=none" : "";
  if (const std::string words = dot_caption(arrow.caption); !words.empty()) {
    // The padding keeps the words off the line.
    dot += R"(, label=<<table border="0" cellspacing="0" cellpadding="4"><tr><td>)" + words + "</td></tr></table>>";
  }
  return dot + "];\n";
}

}  // namespace

std::string to_dot(const model::Library& library, const model::Machine& machine, const GraphOptions& options) {
  const Diagram diagram = diagram_of(library, machine, options);
  const std::string font = R"(fontname="Helvetica,Arial,sans-serif")";
  std::string dot = "digraph machine {\n";
  dot += std::string("  graph [rankdir=") + (options.left_to_right ? "LR" : "TB") +
         ", compound=true, newrank=true, pad=0.2, nodesep=0.35, ranksep=0.3, " + font +
         R"(, fontcolor="#0f172a", fontsize=16, labelloc=t, labeljust=l, label=<<b>)" + dot_text(diagram.title) +
         "</b>>];\n";
  dot += R"(  node [shape=box, style="rounded,filled", fillcolor=white, color="#64748b", penwidth=1.2, width=1.1, )"
         R"(height=0.46, margin="0.16,0.05", fontcolor="#0f172a", fontsize=12, )" +
         font + "];\n";
  dot += "  edge [arrowsize=0.7, penwidth=1.1, fontsize=10, " + font + "];\n";
  write_dot_members(dot, diagram, diagram.shapes.front(), "  ");
  for (const Arrow& arrow : diagram.arrows) {
    dot += dot_arrow(diagram, arrow);
  }
  return dot + "}\n";
}

}  // namespace stance::graph
