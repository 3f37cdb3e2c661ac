cmake_minimum_required(VERSION 3.16)
project(tercet VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Werror -ffp-contract=off)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(libtercet STATIC ${sources})
set_target_properties(libtercet PROPERTIES OUTPUT_NAME tercet)
target_include_directories(libtercet PUBLIC include PRIVATE src)
target_link_libraries(libtercet PUBLIC m)
