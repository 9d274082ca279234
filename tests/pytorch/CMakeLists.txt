cmake_minimum_required(VERSION 3.21)
project(extensions LANGUAGES CXX)
include("${ASCEND_CANN_PACKAGE_PATH}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake")

add_library(kernels SHARED kernels.asc)
ascendc_library(stubs STATIC negate.cpp)
add_library(binding SHARED binding.cpp)
target_link_libraries(binding PRIVATE stubs)

execute_process(
  COMMAND "${PYTHON}" -c "import torch, torch_npu; print(*torch.__path__, *torch_npu.__path__, sep=';', end='')"
  OUTPUT_VARIABLE packages COMMAND_ERROR_IS_FATAL ANY)
foreach(target kernels binding)
  foreach(package IN LISTS packages)
    target_include_directories(${target} PRIVATE "${package}/include" "${package}/include/third_party/acl/inc")
    target_link_directories(${target} PRIVATE "${package}/lib")
  endforeach()
  target_link_libraries(${target} PRIVATE torch_npu)
endforeach()
target_link_libraries(kernels PRIVATE c10)
