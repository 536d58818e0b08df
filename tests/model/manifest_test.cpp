#include "kit/manifest/manifest.hpp"
#include "record/manifest_writer.hpp"

#include <string>

#include "model/loading.hpp"
#include "support/catch.hpp"

namespace stance::model::testing {

TEST_CASE("a manifest tells all that definitions can see, and reads back") {
  const std::string text = *record::write_manifest(test_library().types);
  for (const char* line :
       {R"({"name": "pose", "members": ["standing", "prone"]})",
        R"({"name": "health", "type": "int", "storage": "i32", "value": 100})",
        R"({"name": "rank", "type": "int", "storage": "i32", "value": 1, "read_only": true})",
        R"({"name": "stance", "type": "pose", "value": "standing"})", R"({"name": "buddy", "type": "ref<Soldier>"})",
        R"({"name": "sees", "parameters": ["float"], "result": "bool"})",
        R"({"name": "shoot", "parameters": ["float", "pose"]})", R"("attach_only": true)"}) {
    CAPTURE(line, text);
    CHECK(text.find(line) != std::string::npos);
  }
  const auto document = *syntax::parse_json(text, "types.json");
  const Library library = empty_library(*manifest::read_manifest(document->root));
  CHECK(codes_of(load(library, {{.path = STANCE_SOURCE_DIR "/tests/model/cases/valid.json"}}, {})).empty());
}

TEST_CASE("a manifest tells which actions are deferred, and refuses a query that is") {
  Registry types;
  types.add<Soldier>("Soldier")
      .action(
          "shout", [] {}, deferred)
      .action("nod", [] {});
  const auto read = [](const std::string& text) {
    return manifest::read_manifest((*syntax::parse_json(text, "types.json"))->root);
  };
  const auto stand_ins = *read(*record::write_manifest(core::freeze(types)));
  CHECK(stand_ins->classes[0].functions[0].deferred);
  CHECK_FALSE(stand_ins->classes[0].functions[1].deferred);
  CHECK(codes_of(read(R"({"stance_types": 1,
    "types": [{"name": "T", "functions": [{"name": "f", "result": "int", "deferred": true}]}]})")) == "bad-value");
}

TEST_CASE("a manifest tells which actions are cosmetic, and refuses a query or a task that is") {
  Registry types;
  types
      .action(
          "beep", [] {}, cosmetic)
      .action("save", [] {});
  const auto read = [](const std::string& text) {
    return manifest::read_manifest((*syntax::parse_json(text, "types.json"))->root);
  };
  const std::string text = *record::write_manifest(core::freeze(types));
  CHECK(text.find(R"({"name": "save", "parameters": []})") != std::string::npos);
  const auto stand_ins = *read(text);
  CHECK(stand_ins->functions[0].cosmetic);
  CHECK_FALSE(stand_ins->functions[1].cosmetic);
  for (const char* kind : {R"("result": "int")", R"("task": true)"}) {
    CHECK(
        codes_of(read(R"({"stance_types": 1, "types": [{"name": "T", "functions": [{"name": "f", "cosmetic": true, )" +
                      std::string(kind) + "}]}]}")) == "bad-value");
  }
}

}  // namespace stance::model::testing
