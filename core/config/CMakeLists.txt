creel_add_library(config
  src/apply.cpp
  src/config.cpp
  src/section.cpp
  src/settings.cpp
  src/spelling.cpp
  src/value.cpp
  src/yaml_tree.cpp
)
creel_public_headers(creel-config)
target_link_libraries(creel-config PUBLIC creel::creel PRIVATE ${CREEL_YAML_TARGET})
