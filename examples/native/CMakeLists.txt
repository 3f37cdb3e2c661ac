# cmake -S examples/native -B build/native && cmake --build build/native && build/native/torus torus.ppm
cmake_minimum_required(VERSION 3.20)
project(torus C)

find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
find_package(tercet QUIET)
if(NOT tercet_FOUND)
  add_subdirectory(../.. tercet EXCLUDE_FROM_ALL)
endif()

add_executable(torus main.c)
target_link_libraries(torus PRIVATE OpenGL::OpenGL OpenGL::EGL m)
tercet_add_shaders(torus FILES torus.ts PROGRAMS torus)
