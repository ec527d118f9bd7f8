find_library(CREEL_CSV_LIBRARY csv REQUIRED DOC "libcsv (Debian: libcsv-dev)")
find_path(CREEL_CSV_INCLUDE_DIR csv.h REQUIRED DOC "The folder of libcsv's header")

creel_add_library(sizing
  src/load.cpp
  src/outcome.cpp
  src/replay.cpp
  src/simulator.cpp
  src/trace.cpp
  src/tuner.cpp
)
creel_public_headers(creel-sizing)
target_include_directories(creel-sizing SYSTEM PRIVATE ${CREEL_CSV_INCLUDE_DIR})
target_link_libraries(creel-sizing
  PUBLIC creel::creel
  PRIVATE $<BUILD_INTERFACE:${CREEL_CSV_LIBRARY}> $<INSTALL_INTERFACE:csv>)
