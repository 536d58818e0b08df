#include "register_all.hpp"
#include "stance/cli.hpp"

int main(int argc, char** argv) {
  stance::Registry types;
  samples::register_all(types);
  return stance::cli_main(types, argc, argv);
}
