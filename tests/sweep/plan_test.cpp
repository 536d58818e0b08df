#include "kit/sweep/plan.hpp"

#include "support/catch.hpp"

namespace {

using Texts = std::vector<std::string>;

Texts values_of(const std::string& listed) {
  return stance::sweep::make_plan({"x=" + listed}, 1)->variations.front().values;
}

bool is_refused(const Texts& texts, const std::string& words, std::uint64_t seeds = 1) {
  const std::string text = to_string(stance::sweep::make_plan(texts, seeds).error());
  UNSCOPED_INFO(text);
  return text.find(words) != std::string::npos;
}

}  // namespace

TEST_CASE("a range has both its ends, and does not drift") {
  CHECK(values_of("-1..2") == Texts{"-1", "0", "1", "2"});
  CHECK(values_of("1, 10..35:10, 7..7") == Texts{"1", "10", "20", "30", "7"});
  CHECK(values_of("0.1..0.7:0.1") == Texts{"0.1", "0.2", "0.3", "0.4", "0.5", "0.6", "0.7"});
  CHECK(values_of("-0.3..0.1:0.1") == Texts{"-0.3", "-0.2", "-0.1", "0", "0.1"});
  CHECK(values_of("1000000..1000000.003:0.001") == Texts{"1000000", "1000000.001", "1000000.002", "1000000.003"});
  CHECK(values_of("0..1:1/3").back() == "1");
  CHECK(values_of("0..3e-9:1e-9") == Texts{"0", "1e-09", "2e-09", "3e-09"});
  CHECK(values_of("9223372036854775806..9223372036854775807").size() == 2);
  CHECK(values_of("0.001..1:0.001").size() == 1000);
}

TEST_CASE("values may hold commas") {
  CHECK(values_of("(1, 2),[3,4]") == Texts{"(1, 2)", "[3,4]"});
  CHECK(values_of(R"([[0,0],[1,1]],[],["a]",b])") == Texts{"[[0,0],[1,1]]", "[]", R"(["a]",b])"});
  CHECK(values_of(R"(it's,"a, b","","1..3",wait..what)") == Texts{"it's", "a, b", "", "1..3", "wait..what"});
}

TEST_CASE("a wrong list of values is refused with its cause") {
  CHECK(is_refused({"x"}, "NAME=VALUES"));
  CHECK(is_refused({"x="}, "--vary x: there are no values"));
  CHECK(is_refused({"x=1,,2"}, "not a list"));
  CHECK(is_refused({"x=(1,2"}, "not a list"));
  CHECK(is_refused({"x=3..1"}, "falls"));
  CHECK(is_refused({"x=1..3:0"}, "above 0"));
  CHECK(is_refused({"x=1..3:-1"}, "above 0"));
  CHECK(is_refused({"x=0.1..0.5"}, "needs a step"));
  CHECK(is_refused({"x=1..3,2"}, "'2' comes twice"));
  CHECK(is_refused({"x=1", "x=2"}, "varied twice"));
}

TEST_CASE("a plan past a limit is refused at once") {
  CHECK(is_refused({"x=0..1000"}, "1,000 values"));
  CHECK(is_refused({"x=-9223372036854775808..9223372036854775807"}, "1,000 values"));
  CHECK(is_refused({"x=-1e308..1e308:1e-300"}, "1,000 values"));
  CHECK(is_refused({"x=1..1000", "y=1..11"}, "11000 combinations"));
  CHECK(is_refused({"x=1..3"}, "room for 333333 seeds", 333'334));
  CHECK(stance::sweep::make_plan({"x=1..1000", "y=1..10"}, 100)->runs() == 1'000'000);
}

TEST_CASE("the last name changes fastest") {
  const stance::sweep::Plan plan = *stance::sweep::make_plan({"a=1,2", "b=x,y,z"}, 1);
  CHECK(plan.settings(1) == Texts{"a=1", "b=y"});
  CHECK(plan.settings(5) == Texts{"a=2", "b=z"});
}
