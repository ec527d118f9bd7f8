# What `creel simulate` and `creel tune` say about the results of creel::sizing.
add_library(creel-advice STATIC advice.cpp json.cpp page.cpp text.cpp wording.cpp)
creel_compile_options(creel-advice)
target_link_libraries(creel-advice
  PUBLIC creel::sizing creel-page
  PRIVATE creel-results nlohmann_json::nlohmann_json)
