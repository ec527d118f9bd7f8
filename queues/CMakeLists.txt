creel_public_headers(creel)
target_sources(creel PRIVATE src/sync/platform.cpp src/sync/thread_slot.cpp)
