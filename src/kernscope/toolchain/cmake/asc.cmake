include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
set(CMAKE_ASC_ARCHITECTURES "dav-2201" CACHE STRING "The chip's architecture")
include("${CMAKE_CURRENT_LIST_DIR}/operators.cmake")
