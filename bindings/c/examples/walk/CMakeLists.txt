cmake_minimum_required(VERSION 3.16)
project(walk CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(Kasuri REQUIRED)

add_executable(walk walk.cpp)
target_link_libraries(walk Kasuri::kasuri)
if(WIN32)
  add_custom_command(TARGET walk POST_BUILD COMMAND
    ${CMAKE_COMMAND} -E copy $<TARGET_FILE:Kasuri::kasuri> $<TARGET_FILE_DIR:walk>)
endif()

add_executable(walk_static walk.cpp)
target_link_libraries(walk_static Kasuri::kasuri_static)
