// A flowchart, because Mermaid's state diagrams do not promise arrows between the insides of two states.
#include <string_view>

#include "kit/graph/diagram.hpp"
#include "kit/graph/graph.hpp"

namespace stance::graph {
namespace {

/// Mermaid reads labels as HTML, Markdown, maths and icons, so all but the plainest characters become entity codes.
std::string mermaid_text(std::string_view text) {
  constexpr std::string_view plain_marks = " ,=!?/()";
  const auto is_letter = [&](std::size_t place) {
    const auto byte = static_cast<unsigned char>(place < text.size() ? text[place] : ' ');
    return byte >= 0x80 || (byte >= '0' && byte <= '9') || ((byte | 0x20U) >= 'a' && (byte | 0x20U) <= 'z');
  };
  std::string escaped;
  for (std::size_t place = 0; place < text.size(); ++place) {
    const char character = text[place];
    const bool joins_words = (character == '_' || character == '.') && is_letter(place - 1) && is_letter(place + 1);
    // A line with `direction LR` anywhere in it is taken for a statement.
    const bool ends_keyword = character == ' ' && text.substr(0, place).ends_with("direction");
    const bool is_plain = is_letter(place) || joins_words || plain_marks.find(character) != std::string_view::npos;
    escaped += is_plain && !ends_keyword ? std::string{character} : "#" + std::to_string(character) + ";";
  }
  return escaped;
}

std::string mermaid_caption(const Caption& caption) {
  std::string text = caption.trigger;
  for (const std::string& detail : caption.details) {
    text += (text.empty() ? "" : " ") + detail;
  }
  text = mermaid_text(caption.rank.empty() ? text : caption.rank + ". " + text);
  for (const std::string& line : caption.actions) {
    text += (text.empty() ? "" : "<br>") + mermaid_text(line);
  }
  return text;
}

std::string mermaid_label(const Shape& shape) {
  std::string label = "\"" + mermaid_text(shape.title) + (shape.remark.empty() ? "" : " · " + shape.remark);
  for (const Caption& line : shape.lines) {
    label += (shape.is_frame() ? " · " : "<br>") + mermaid_caption(line);
  }
  return label + "\"";
}

std::string mermaid_list(const Diagram& diagram, const Shape& list) {
  std::string label = mermaid_label(list);
  label.pop_back();
  for (const std::size_t index : list.rows) {
    const Shape& row = diagram.shapes[index];
    label += (label.size() > 1 ? "<br>• " : "• ") + mermaid_text(row.title);
    label += row.remark.empty() ? "" : " · " + mermaid_text(row.remark);
    for (const Caption& line : row.lines) {
      label += " · " + mermaid_caption(line);
    }
  }
  return label + "\"";
}

std::string mermaid_node(const Diagram& diagram, const Shape& shape) {
  switch (shape.kind) {
    case Shape::Kind::list: return "(" + mermaid_list(diagram, shape) + ")";
    case Shape::Kind::final_state: return "(((" + mermaid_label(shape) + ")))";
    case Shape::Kind::global:
    case Shape::Kind::outside:
    case Shape::Kind::any:
    case Shape::Kind::previous: return "([" + mermaid_label(shape) + "]):::dashed";
    case Shape::Kind::initial:
    case Shape::Kind::fork: return "((\" \")):::dot";
    case Shape::Kind::choice: return "{\"" + shape.title + "\"}";
    case Shape::Kind::state:
    case Shape::Kind::group:
    case Shape::Kind::row: break;
  }
  return "(" + mermaid_label(shape) + ")";
}

void write_mermaid_members(std::string& chart, const Diagram& diagram, const Shape& frame, const std::string& indent) {
  for (const std::size_t member : frame.members) {
    const Shape& shape = diagram.shapes[member];
    if (shape.is_frame()) {
      chart += indent + "subgraph " + shape.id + " [" + mermaid_label(shape) + "]\n";
      write_mermaid_members(chart, diagram, shape, indent + "  ");
      chart += indent + "end\n";
      chart += shape.is_region ? indent + "class " + shape.id + " dashed\n" : "";
    } else {
      chart += indent + shape.id + mermaid_node(diagram, shape) + "\n";
    }
  }
}

}  // namespace

std::string to_mermaid(const model::Library& library, const model::Machine& machine, const GraphOptions& options) {
  const Diagram diagram = diagram_of(library, machine, options);
  std::string chart = options.left_to_right ? "flowchart LR\n" : "flowchart TB\n";
  chart += "  classDef dot fill:#334155,stroke:#334155\n  classDef dashed stroke-dasharray:5 4\n";
  write_mermaid_members(chart, diagram, diagram.shapes.front(), "  ");
  for (const Arrow& arrow : diagram.arrows) {
    const std::string words = mermaid_caption(arrow.caption);
    chart += "  " + diagram.shapes[arrow.from].id + (words.empty() ? " --> " : " -->|\"" + words + "\"| ") +
             diagram.shapes[arrow.to].id + "\n";
  }
  return chart;
}

}  // namespace stance::graph
