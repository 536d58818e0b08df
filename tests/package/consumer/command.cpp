#include <stance/cli.hpp>

#include "door.hpp"

int main(int argc, char** argv) { return stance::cli_main(door_types(), argc, argv); }
