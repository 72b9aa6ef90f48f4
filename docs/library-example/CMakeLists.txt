cmake_minimum_required(VERSION 3.22)
project(RunExperiment LANGUAGES CXX)

find_package(Clyde 0.1 REQUIRED)

add_executable(run-experiment main.cpp)
target_link_libraries(run-experiment PRIVATE Clyde::core)
