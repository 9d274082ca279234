# The functions of the older kernel-launch projects.
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
enable_language(ASC)

if(NOT TARGET host_intf_pub)
  add_library(host_intf_pub INTERFACE)
  if(SOC_VERSION)
    target_link_options(host_intf_pub INTERFACE "--npu-soc=${SOC_VERSION}")
  endif()
endif()

function(ascendc_library target)
  cmake_parse_arguments(PARSE_ARGV 1 library "STATIC;SHARED" "" "")
  set(sources "")
  foreach(source IN LISTS library_UNPARSED_ARGUMENTS)
    get_filename_component(source "${source}" ABSOLUTE)
    list(APPEND sources "${source}")
  endforeach()
  set(headers "${CMAKE_BINARY_DIR}/include/${target}")
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}.headers")
  if(library_SHARED)
    add_library(${target} SHARED ${sources} "${stamp}")
  else()
    add_library(${target} STATIC ${sources} "${stamp}")
  endif()
  set_source_files_properties(${sources} PROPERTIES LANGUAGE ASC)
  target_compile_options(${target} PRIVATE --launch-stubs)
  target_include_directories(${target} INTERFACE "${headers}")
  target_link_libraries(${target} INTERFACE host_intf_pub)
  set(defines "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  add_custom_command(
    OUTPUT "${stamp}"
    COMMAND "${KERNSCOPE_TOOLKIT}/bin/bisheng" "--launch-headers=${headers}" -MF "${stamp}.d" -MT "${stamp}" ${sources}
            "$<$<BOOL:${defines}>:-D$<JOIN:${defines},;-D>>" "$<$<BOOL:${includes}>:-I$<JOIN:${includes},;-I>>"
            "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS ${sources}
    DEPFILE "${stamp}.d"
    COMMAND_EXPAND_LISTS VERBATIM)
  install(TARGETS ${target})
  install(DIRECTORY "${headers}" DESTINATION include)
endfunction()

function(ascendc_compile_definitions target)
  target_compile_definitions(${target} ${ARGN})
endfunction()

function(ascendc_compile_options target)
  list(REMOVE_ITEM ARGN -forward-options-to-host-compiler)
  target_compile_options(${target} ${ARGN})
endfunction()

function(ascendc_include_directories target)
  target_include_directories(${target} ${ARGN})
endfunction()
