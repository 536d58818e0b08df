#include "cli/thread_pool.hpp"

#include <cstddef>
#include <stdexcept>
#include <vector>

#include "support/catch.hpp"

TEST_CASE("the command's thread pool runs each job once", "[threads]") {
  const stance::ParallelFor parallel_for = stance::cli::make_thread_pool(4);
  for (std::size_t count = 0; count < 200; ++count) {
    std::vector<int> calls(count);
    parallel_for(count, [&](std::size_t index) { ++calls[index]; });
    REQUIRE(calls == std::vector<int>(count, 1));
  }
}

TEST_CASE("the command's thread pool throws on the caller's thread, and goes on working", "[threads]") {
  const stance::ParallelFor parallel_for = stance::cli::make_thread_pool(3);
  CHECK_THROWS_AS(parallel_for(50, [](std::size_t /*index*/) { throw std::range_error("job"); }), std::range_error);
  int calls = 0;
  parallel_for(1, [&](std::size_t /*index*/) { ++calls; });
  CHECK(calls == 1);
}
