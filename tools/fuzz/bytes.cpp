// Any bytes are refused with a sound error, or give a tree that is the same when written and read again.
#include "fuzzing.hpp"
#include "syntax/json.hpp"
#include "syntax/json_writer.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stance::syntax;
  const auto document = parse_json(fuzzing::text_of(data, size), "fuzz.json");
  if (!document) {
    fuzzing::check_error(document.error());
    return 0;
  }
  const std::string written = JsonWriter(JsonWriter::Layout::indented).value((*document)->root).take();
  const auto again = parse_json(written, "again.json");
  fuzzing::require(again && (*again)->errors.empty(), "what is written can be read", written);
  fuzzing::require(JsonWriter(JsonWriter::Layout::indented).value((*again)->root).take() == written,
                   "what is read again is the same", written);
  return 0;
}
