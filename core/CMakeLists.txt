creel_public_headers(creel)
target_sources(creel PRIVATE src/options.cpp)
