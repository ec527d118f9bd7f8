// Stands in for libFuzzer in ordinary builds: gives the target each file that is named, once.

#include <fstream>
#include <iostream>
#include <iterator>
#include <span>
#include <string>

#include "fuzz/fuzz.hpp"

int main(int argc, char** argv) {
  creel::fuzz::require(argc > 1, "there are inputs");
  for (const char* name : std::span(argv + 1, argv + argc)) {
    std::cerr << name << '\n';
    std::ifstream file(name, std::ios::binary);
    creel::fuzz::require(file.is_open(), "the input can be read");
    creel::fuzz::check_input(std::string(std::istreambuf_iterator<char>(file), {}));
  }
}
