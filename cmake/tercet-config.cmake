# find_package(tercet) gives the library tercet::libtercet and the command tercet::tercet.
include(${CMAKE_CURRENT_LIST_DIR}/tercet-targets.cmake)
