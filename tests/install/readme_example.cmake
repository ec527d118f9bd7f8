# The README's first C++ block must be examples/quickstart.cpp, which is built and run.

file(READ ${SOURCE_DIR}/README.md readme)
file(READ ${SOURCE_DIR}/examples/quickstart.cpp example)
string(FIND "${readme}" "```cpp\n" first_block)
string(FIND "${readme}" "```cpp\n${example}```" example_block)
if(example_block EQUAL -1 OR NOT example_block EQUAL first_block)
  message(FATAL_ERROR "The first cpp block of README.md differs from examples/quickstart.cpp")
endif()
