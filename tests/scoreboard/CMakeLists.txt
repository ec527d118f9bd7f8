creel_add_test(scoreboard_test SOURCES scoreboard_test.cpp LIBRARIES creel-scores)
