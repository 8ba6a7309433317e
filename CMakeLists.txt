cmake_minimum_required(VERSION 3.25)
project(Warpwise VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(WARPWISE_SELFTEST "Test solutions/, the known mistakes and the machinery, not lessons/" OFF)

include(common/cmake/Dependencies.cmake)

add_library(warpwise_options INTERFACE)
target_include_directories(warpwise_options INTERFACE common)
target_compile_options(warpwise_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers)

enable_testing()
add_subdirectory(common/simulator)
