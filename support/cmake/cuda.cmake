# This has CMake build .hip files as CUDA, with what HIP allows by default. It acts when the including folder is done.
if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "This build needs CMake 3.21 or later")
endif()
cmake_policy(VERSION 3.21)

find_package(CUDAToolkit QUIET)

# As with hip::device, the C++ sources of a target that links this hold kernels.
if(NOT TARGET gpuport::device)
  add_library(gpuport::device INTERFACE IMPORTED GLOBAL)
endif()

function(gpuport_prepare_target target folder)
  get_target_property(sources ${target} SOURCES)
  get_target_property(libraries ${target} LINK_LIBRARIES)
  set(extensions "hip")
  get_directory_property(is_all_hip DIRECTORY "${folder}" DEFINITION GPUPORT_KERNELS_IN_CPP)
  if(is_all_hip OR "gpuport::device" IN_LIST libraries)
    set(extensions "hip|cpp|cc|cxx")
  endif()
  list(FILTER sources EXCLUDE REGEX "[$]<|-NOTFOUND$")
  foreach(source IN LISTS sources)
    get_filename_component(source "${source}" ABSOLUTE BASE_DIR "${folder}")
    get_source_file_property(is_marked "${source}" TARGET_DIRECTORY ${target} HIP_SOURCE_PROPERTY_FORMAT)
    # Such a project is built with hipcc as its C++ compiler.
    if(NOT is_marked AND source MATCHES "\\.(cpp|cc|cxx)$" AND EXISTS "${source}")
      file(STRINGS "${source}" kernels REGEX "__global__|__device__|<<<" LIMIT_COUNT 1)
      string(LENGTH "${kernels}" is_marked)
    endif()
    if(is_marked OR source MATCHES "\\.(${extensions})$")
      set_source_files_properties("${source}" TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE CUDA)
    endif()
  endforeach()

  # The old FindHIP module keeps its flags in this variable.
  get_directory_property(flags DIRECTORY "${folder}" DEFINITION HIP_HIPCC_FLAGS)
  string(REPLACE ";" " " flags "${flags}")
  set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CUDA>:SHELL:${flags}>")

  set(leniency @NVCC_FLAGS@)
  set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CUDA>:${leniency}>")
  set_property(TARGET ${target} APPEND PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})

  get_target_property(options ${target} COMPILE_OPTIONS)
  get_directory_property(language_flags DIRECTORY "${folder}" DEFINITION CMAKE_CUDA_FLAGS)
  if("${options} ${flags} ${language_flags}" MATCHES "-rdc=true")
    set_target_properties(${target} PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
  endif()
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")
