creel_public_headers(creel)
target_sources(creel PRIVATE src/duration_text.cpp src/options.cpp)

if(CREEL_WITH_YAML)
  add_subdirectory(config)
endif()
