# tercet_add_shaders(<target> FILES <file>... PROGRAMS <name>... [TARGET glsl|glsl-es|wgsl] [OPTIONS <flag>...])
#
# Compiles the files before <target> is built, and again whenever they or anything that they import changes. The
# target can then `#include "<name>.h"` for each of the PROGRAMS, which are the roots' names. TARGET is glsl by default.
function(tercet_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 shaders "" TARGET "FILES;PROGRAMS;OPTIONS")
  if(NOT shaders_FILES OR NOT shaders_PROGRAMS OR shaders_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: tercet_add_shaders(<target> FILES <file>... PROGRAMS <name>... [TARGET …] [OPTIONS …])")
  endif()
  if(NOT shaders_TARGET)
    set(shaders_TARGET glsl)
  endif()

  set(files)
  foreach(file ${shaders_FILES})
    get_filename_component(file ${file} ABSOLUTE)
    list(APPEND files ${file})
  endforeach()
  list(GET shaders_PROGRAMS 0 first)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/shaders/${target}-${first})
  list(TRANSFORM shaders_PROGRAMS REPLACE "(.+)" "${folder}/\\1.h" OUTPUT_VARIABLE headers)

  add_custom_command(
    OUTPUT ${headers}
    COMMAND tercet::tercet build ${files} --target ${shaders_TARGET} --host c ${shaders_OPTIONS} -o ${folder}
            --depfile ${folder}/imports.d
    DEPENDS tercet::tercet ${files}
    DEPFILE ${folder}/imports.d
    COMMENT "Compiling shaders: ${shaders_PROGRAMS}"
    VERBATIM)
  target_sources(${target} PRIVATE ${headers})
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
