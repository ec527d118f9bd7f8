add_executable(creel-oracle generator.cpp jdk.cpp main.cpp subject.cpp)
creel_compile_options(creel-oracle)
# It spends its time waiting, so optimising it would only slow the build.
target_compile_options(creel-oracle PRIVATE -O0)
target_include_directories(creel-oracle PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(creel-oracle PRIVATE creel::creel)

find_package(Java 17 QUIET COMPONENTS Development)
if(Java_FOUND)
  add_test(NAME oracle COMMAND creel-oracle --seed 1 --sequences 100 --
    ${Java_JAVA_EXECUTABLE} -XX:TieredStopAtLevel=1 ${CMAKE_CURRENT_SOURCE_DIR}/Oracle.java)
  set_tests_properties(oracle PROPERTIES TIMEOUT 600)
else()
  message(STATUS "No JDK 17 or later, so the oracle test is left out")
endif()
