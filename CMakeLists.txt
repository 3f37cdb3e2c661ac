cmake_minimum_required(VERSION 3.20)
project(tercet VERSION 0.1.0 LANGUAGES C DESCRIPTION "An ahead-of-time shader compiler for TypeGPU and WGSL")

option(TERCET_CHECKED "Build with the sanitizers, the IR verifier, and warnings as errors" OFF)
option(TERCET_COVERAGE "In a checked build, count the lines that run in place of sanitizing them" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT TERCET_CHECKED)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Tables rely on C's zeros for the fields that a row leaves out. Without contraction, constants fold to the same bits on
# every machine.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
if(MINGW)
  add_compile_options(-Wno-format) # which would check by Microsoft's rules, though MinGW brings a standard printf
endif()
if(TERCET_CHECKED)
  set(instruments -fsanitize=address,undefined -fno-sanitize-recover=all)
  if(TERCET_COVERAGE)
    set(instruments -fprofile-instr-generate=${PROJECT_BINARY_DIR}/profiles/%m.profraw -fcoverage-mapping)
  endif()
  add_compile_options(-O1 -g1 -Werror -DTC_VERIFY ${instruments})
  add_link_options(${instruments})
endif()

# ---- The library

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
add_library(tercet_objects OBJECT ${library_sources})
set_target_properties(tercet_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(tercet_objects PRIVATE include src)
target_compile_definitions(tercet_objects PRIVATE TC_VERSION="${PROJECT_VERSION}")

if(TERCET_CHECKED AND NOT TERCET_COVERAGE AND CMAKE_C_COMPILER_ID STREQUAL Clang)
  # Counters cost the suites little, and let the fuzzers use the same objects.
  target_compile_options(tercet_objects PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

# The library is linked into one ordinary object, of which only the tc_ names stay global, so that the others cannot
# clash with a user's. The checked build leaves them, for its tests.
set(library_objects $<TARGET_OBJECTS:tercet_objects>)
if(NOT TERCET_CHECKED)
  set(library_objects ${PROJECT_BINARY_DIR}/tercet${CMAKE_C_OUTPUT_EXTENSION})
  separate_arguments(join_flags NATIVE_COMMAND "${CMAKE_C_FLAGS}")
  list(FILTER join_flags EXCLUDE REGEX "^-(fsanitize|-coverage|fprofile)") # whose run-time libraries come in later
  if(CMAKE_C_COMPILER_TARGET)
    list(APPEND join_flags --target=${CMAKE_C_COMPILER_TARGET})
  endif()
  if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_BUILD_TYPE STREQUAL Release)
    # That is also the moment to optimise it as a whole.
    target_compile_options(tercet_objects PRIVATE -flto -fno-semantic-interposition)
    list(APPEND join_flags -O2 -flto=auto -flinker-output=nolto-rel -ffunction-sections)
    set(tuning -fno-tree-slp-vectorize) # which loads two fields as one, and stalls if they were just stored apart
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT CMAKE_C_FLAGS MATCHES "-m(arch|tune)=")
      # Generic tuning clears small structs with `rep stos`, which is slow to start. This needs no newer processor.
      list(APPEND tuning -mtune=skylake)
    endif()
    target_compile_options(tercet_objects PRIVATE ${tuning})
    list(APPEND join_flags ${tuning})
  endif()
  if(APPLE)
    list(TRANSFORM CMAKE_OSX_ARCHITECTURES PREPEND "-arch;" OUTPUT_VARIABLE architectures)
    list(APPEND join_flags ${architectures} -Wl,-exported_symbol,_tc_*)
  else()
    set(hide_names COMMAND ${CMAKE_OBJCOPY} --wildcard -G tc_* -G _tc_* -G .refptr.* ${library_objects})
  endif()
  add_custom_command(
    OUTPUT ${library_objects}
    COMMAND ${CMAKE_C_COMPILER} -r -nostdlib ${join_flags} $<TARGET_OBJECTS:tercet_objects> -o ${library_objects}
    ${hide_names}
    DEPENDS tercet_objects $<TARGET_OBJECTS:tercet_objects>
    COMMAND_EXPAND_LISTS VERBATIM)
endif()

add_library(libtercet STATIC ${library_objects})
add_library(tercet::libtercet ALIAS libtercet)
set_target_properties(libtercet PROPERTIES OUTPUT_NAME tercet LINKER_LANGUAGE C)
target_include_directories(libtercet INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(libtercet INTERFACE m)

# ---- The command

find_package(Threads REQUIRED)
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(tercet ${command_sources})
add_executable(tercet::tercet ALIAS tercet)
target_link_libraries(tercet PRIVATE libtercet Threads::Threads)
if(WIN32)
  enable_language(RC)
  target_sources(tercet PRIVATE cmake/windows.rc)
endif()

include(cmake/tercet-shaders.cmake)

# Loading shared libraries would take longer than compiling a small shader.
include(CheckLinkerFlag)
check_linker_flag(C "-static;-Wl,--gc-sections" CAN_LINK_STATICALLY)
if(CAN_LINK_STATICALLY AND NOT TERCET_CHECKED AND NOT CMAKE_C_FLAGS MATCHES -fsanitize)
  target_link_options(tercet PRIVATE -static -Wl,--gc-sections)
endif()

# For bench/parse.mjs, which asks for it.
file(GLOB parser_sources CONFIGURE_DEPENDS src/base/*.c src/ts/*.c)
add_executable(parse-bench EXCLUDE_FROM_ALL bench/parse.c ${parser_sources})
set_target_properties(parse-bench PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  set_target_properties(parse-bench PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON) # as the library is
  target_compile_options(parse-bench PRIVATE ${tuning})
endif()
target_include_directories(parse-bench PRIVATE src)
target_link_libraries(parse-bench PRIVATE m)

# ---- Installing

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tercet)
file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/tercet.pc.in tercet.pc @ONLY)
write_basic_package_version_file(tercet-config-version.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS tercet libtercet EXPORT tercet-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT tercet-targets NAMESPACE tercet:: DESTINATION ${package_folder})
install(FILES include/tercet.h TYPE INCLUDE)
install(FILES cmake/tercet-config.cmake cmake/tercet-shaders.cmake ${PROJECT_BINARY_DIR}/tercet-config-version.cmake
        DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/tercet.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# ---- Tests: tests/AREA/NAME.test.c is a suite, and any other tests/AREA/NAME.c a tool for suites.

if(TERCET_CHECKED)
  file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/tests tests/*/*.c)
  foreach(source ${test_sources})
    string(MAKE_C_IDENTIFIER ${source} target)
    get_filename_component(name ${source} NAME_WLE)
    if(name MATCHES "\\.test$")
      set(name ${target}) # two areas may have suites of one name
    endif()
    add_executable(${target} tests/${source})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY tests)
    target_include_directories(${target} PRIVATE src tests)
    target_link_libraries(${target} PRIVATE libtercet Threads::Threads)
    if(name MATCHES "^fuzz_")
      target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    endif()
  endforeach()
endif()

# The bundler plugins reach the library only through Node, and WebAssembly counts no lines.
if(TERCET_COVERAGE)
  add_library(addon MODULE js/native/addon.c js/native/bridge.c)
  set_target_properties(addon PROPERTIES PREFIX "" OUTPUT_NAME tercet SUFFIX .node)
  target_include_directories(addon PRIVATE node_modules/node-api-headers/include)
  target_link_libraries(addon PRIVATE libtercet)
  target_link_options(addon PRIVATE -Wl,--exclude-libs,ALL) # or libc's function of the same name is called
endif()
