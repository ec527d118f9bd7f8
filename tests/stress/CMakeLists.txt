add_executable(creel-stress
  faults.cpp flood.cpp ledger.cpp main.cpp meeting.cpp mixed.cpp offer.cpp plan.cpp relay.cpp services.cpp verdict.cpp)
creel_compile_options(creel-stress)
target_include_directories(creel-stress PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(creel-stress PRIVATE creel::creel)
# faults.cpp stands between the library and each of these.
foreach(symbol pthread_create mmap munmap malloc _Znwm _Znam _ZnwmSt11align_val_t _ZnamSt11align_val_t)
  target_link_options(creel-stress PRIVATE LINKER:--wrap=${symbol})
endforeach()

add_test(NAME stress COMMAND creel-stress --seed 1 --tasks 100000 --flood 20000)
set_tests_properties(stress PROPERTIES TIMEOUT 600)
