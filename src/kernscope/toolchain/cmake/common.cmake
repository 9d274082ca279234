get_filename_component(KERNSCOPE_TOOLKIT "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set(KERNSCOPE_TOOLKIT "${KERNSCOPE_TOOLKIT}" CACHE INTERNAL "")
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
link_directories("${KERNSCOPE_TOOLKIT}/lib64")

# For a project that asks Python where torch_npu is.
string(JOIN ":" KERNSCOPE_PYTHON_PATH "${KERNSCOPE_TOOLKIT}/python" $ENV{PYTHONPATH})
set(ENV{PYTHONPATH} "${KERNSCOPE_PYTHON_PATH}")
# pybind11 strips its modules, and a finding needs their lines.
find_program(KERNSCOPE_DO_NOTHING true)
set(CMAKE_STRIP "${KERNSCOPE_DO_NOTHING}")

# C++ that includes a vendor header is built for the virtual NPU, and the rest goes to the project's own compiler.
set(CMAKE_CXX_COMPILER_LAUNCHER "${KERNSCOPE_TOOLKIT}/bin/bisheng" --in-front-of)
set(CMAKE_CXX_LINKER_LAUNCHER "${KERNSCOPE_TOOLKIT}/bin/bisheng" --in-front-of)
if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "kernscope needs CMake 3.21 or newer; `pip install cmake` gives one")
endif()
