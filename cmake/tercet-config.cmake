# find_package(tercet) gives the library tercet::libtercet, the command tercet::tercet and tercet_add_shaders().
include(${CMAKE_CURRENT_LIST_DIR}/tercet-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/tercet-shaders.cmake)
