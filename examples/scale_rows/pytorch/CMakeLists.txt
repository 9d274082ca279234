cmake_minimum_required(VERSION 3.21)
find_package(ASC REQUIRED)
project(scale_rows LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)

execute_process(
  COMMAND python -c "import torch, torch_npu; print(*torch.__path__, *torch_npu.__path__, sep=';', end='')"
  OUTPUT_VARIABLE packages COMMAND_ERROR_IS_FATAL ANY)

add_library(scale_rows SHARED binding.cpp)
foreach(package IN LISTS packages)
  target_include_directories(scale_rows PRIVATE "${package}/include")
  target_link_directories(scale_rows PRIVATE "${package}/lib")
endforeach()
target_link_libraries(scale_rows PRIVATE torch_cpu c10 torch_npu ascendcl dl)
