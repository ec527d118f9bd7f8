creel_add_library(prometheus src/prometheus.cpp)
creel_public_headers(creel-prometheus)
target_link_libraries(creel-prometheus PUBLIC creel::creel prometheus-cpp::core)
