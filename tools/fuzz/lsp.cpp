// Whatever the language server is sent, it sends whole messages of JSON-RPC, and still answers afterwards.
//
// An input that begins with `{"jsonrpc"` has a message on each line. A line that begins with `!` is sent as bytes,
// without headers. Any other input is the texts of up to three files, with NULs between them. They are opened, and all
// that an editor can ask is asked at each `^`, which is taken out, and at one more place.
#include <array>
#include <functional>
#include <vector>

#include "cli/lsp/positions.hpp"
#include "cli/lsp/server.hpp"
#include "fuzzing.hpp"
#include "syntax/json_writer.hpp"

namespace {

using namespace stance;
using syntax::Json;

void check_ranges(const Json& value, std::string_view sent) {
  const auto place = [&](std::string_view end) {
    return std::pair(lsp::dig(value, {end, "line"}).integer(), lsp::dig(value, {end, "character"}).integer());
  };
  if (value.find("start") != nullptr && place("start") > place("end")) {
    fuzzing::require(false, "a range ends after it starts", std::string(sent));
  }
  for (const Json& item : value.items()) {
    check_ranges(item, sent);
  }
  for (const syntax::JsonMember& member : value.members()) {
    check_ranges(member.value, sent);
  }
}

class Editor {
 public:
  void send_lines(const std::string& input) {
    bool is_framed = true;
    for (std::size_t begin = 0; begin < input.size() && !server_.has_ended();) {
      const std::size_t end = std::min(input.find('\n', begin), input.size());
      const std::string line = input.substr(begin, end - begin);
      is_framed = is_framed && !line.starts_with('!');
      send(line.starts_with('!') ? line.substr(1) + '\n' : lsp::frame(line));
      begin = end + 1;
    }
    if (is_framed && !server_.has_ended()) {
      ask("shutdown", "null");
    }
  }

  void edit_files(const std::string& input) {
    constexpr std::array paths{"m.json", "part.json", "more.json"};
    constexpr std::size_t most_marks = 3;
    ask("initialize", R"({"capabilities": {"general": {"positionEncodings": ["utf-8"]},
      "workspace": {"workspaceEdit": {"resourceOperations": ["rename"]}},
      "textDocument": {"codeAction": {"codeActionLiteralSupport": {}}, "hover": {"contentFormat": ["markdown"]},
                       "completion": {"completionItem": {"snippetSupport": true}}}}})");
    std::vector<File> files;
    for (std::size_t begin = 0; begin < input.size() && files.size() < paths.size();) {
      const std::size_t end = std::min(input.find('\0', begin), input.size());
      File& file = files.emplace_back(
          File{std::string(R"("textDocument": {"uri": "file:///fuzz/)") + paths.at(files.size()) + '"'});
      for (const char byte : input.substr(begin, end - begin)) {
        byte == '^' && file.marks.size() < most_marks ? file.marks.push_back(file.text.size())
                                                      : file.text.push_back(byte);
      }
      tell("textDocument/didOpen", "{" + file.named + R"(, "text": )" + json_text(file.text) + "}}");
      begin = end + 1;
    }
    if (files.empty()) {
      return;
    }
    const std::size_t chance = std::hash<std::string>()(input);
    File& chosen = files[chance % files.size()];
    chosen.marks.push_back(chance / paths.size() % (chosen.text.size() + 1));
    for (const File& file : files) {
      for (const std::size_t mark : file.marks) {
        ask_at(file, mark, chance + mark);
      }
    }
    for (const char* method : {"textDocument/documentSymbol", "textDocument/semanticTokens/full", "stance/diagram"}) {
      ask(method, "{" + chosen.named + "}}");
    }
    ask("textDocument/codeAction", "{" + chosen.named + "}, " + range_to_end(chosen, 0) + "}");
    // As it was while it was first typed.
    const std::size_t cut = chosen.marks.front();
    tell("textDocument/didChange",
         "{" + chosen.named + R"(}, "contentChanges": [{"text": "", )" + range_to_end(chosen, cut) + "}]}");
    ask_at(chosen, cut, chance);
  }

 private:
  struct File {
    std::string named;  ///< The member of a message that names it, without its closing brace.
    std::string text = {};
    std::vector<std::size_t> marks = {};
  };

  static std::string json_text(std::string_view text) { return syntax::JsonWriter().value(text).take(); }

  static std::string position(const File& file, std::size_t offset) {
    const lsp::Position place = lsp::Lines(file.text, lsp::Encoding::utf8).position(offset);
    syntax::JsonWriter out;
    return out.begin_object().member("line", place.line).member("character", place.character).end().take();
  }

  static std::string range_to_end(const File& file, std::size_t offset) {
    return R"("range": {"start": )" + position(file, offset) + R"(, "end": )" + position(file, file.text.size()) + "}";
  }

  void ask_at(const File& file, std::size_t offset, std::size_t chance) {
    constexpr std::array new_names{"renamed", "a", "n", "x", "global", "min", "a.b", "광", ""};
    const std::string params = "{" + file.named + R"(}, "position": )" + position(file, offset) + R"(, "newName": )" +
                               json_text(new_names.at(chance % new_names.size())) + "}";
    for (const std::string method : {"completion", "hover", "references", "rename"}) {
      ask("textDocument/" + method, params);
    }
  }

  void send(std::string_view bytes) {
    server_.receive(bytes);
    while (server_.work() != lsp::Server::Next::nothing) {
    }
  }

  void tell(const std::string& method, const std::string& params, const std::string& id = {}) {
    send(lsp::frame(R"({"jsonrpc": "2.0", )" + id + R"("method": ")" + method + R"(", "params": )" + params + "}"));
  }

  void ask(const std::string& method, const std::string& params) {
    const std::size_t before = responses_;
    tell(method, params, R"("id": 0, )");
    fuzzing::require(responses_ == before + 1, "a request gets one response", method);
  }

  void hear(std::string_view sent) {
    reader_.add(sent);
    const auto content = reader_.next();
    const auto parsed = content && *content ? syntax::parse_json(**content, "sent") : core::refusal("framing", "");
    fuzzing::require(parsed && (*parsed)->errors.empty(), "what is sent is one message of JSON", std::string(sent));
    const Json& message = (*parsed)->root;
    fuzzing::require(lsp::dig(message, {"error", "code"}).integer() != -32603 &&
                         sent.find(R"("method":"window/logMessage","params":{"type":1)") == std::string_view::npos,
                     "nothing throws", std::string(sent));
    check_ranges(message, sent);
    responses_ += message.find("method") == nullptr ? 1 : 0;
  }

  static std::shared_ptr<const core::Types> no_types() {
    static const auto types = core::freeze(Registry());
    return types;
  }

  std::size_t responses_ = 0;
  lsp::MessageReader reader_;
  lsp::Server server_{{.types = no_types(), .searches_folders = false}, [this](std::string_view sent) { hear(sent); }};
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string input = fuzzing::text_of(data, size);
  Editor editor;
  input.starts_with(R"({"jsonrpc")") ? editor.send_lines(input) : editor.edit_files(input);
  return 0;
}
