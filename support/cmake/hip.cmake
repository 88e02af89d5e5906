# This has CMake build .cu files as HIP. It acts when the including folder is done, once every target has its sources.
if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "HIP needs CMake 3.21 or later")
endif()
cmake_policy(VERSION 3.21)

# HIP's package looks for threads, which takes a language of the host's.
if(NOT CMAKE_C_COMPILER_LOADED AND NOT CMAKE_CXX_COMPILER_LOADED)
  enable_language(CXX)
endif()
list(APPEND CMAKE_PREFIX_PATH $ENV{ROCM_PATH} /opt/rocm)
find_package(hip QUIET)

# Debian's hipsolver package names a file that it doesn't ship, and so can't be loaded.
link_directories(${hip_LIB_INSTALL_DIR})
if(NOT TARGET roc::hipsolver)
  add_library(roc::hipsolver INTERFACE IMPORTED)
  set_target_properties(roc::hipsolver PROPERTIES INTERFACE_LINK_LIBRARIES hipsolver)
  # CUDA's solver target brings these two.
  foreach(name hipblas hipsparse)
    find_library(GPUPORT_${name}_LIBRARY ${name} HINTS ${hip_LIB_INSTALL_DIR})
    if(GPUPORT_${name}_LIBRARY)
      set_property(TARGET roc::hipsolver APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${GPUPORT_${name}_LIBRARY})
    endif()
  endforeach()
endif()

# Tests of CUDA's version take the branches that the sources' tests do.
foreach(name CUDAToolkit_VERSION CUDA_VERSION CUDA_VERSION_STRING CMAKE_CUDA_COMPILER_VERSION)
  set(${name} 12.9)
  set(${name}_MAJOR 12)
  set(${name}_MINOR 9)
endforeach()

# These have clang compile kernels as nvcc does.
string(JOIN " " GPUPORT_FLAGS
  @KERNEL_FLAGS@)
set_property(GLOBAL PROPERTY GPUPORT_FLAGS "${GPUPORT_FLAGS}")

function(gpuport_prepare_target target folder)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.(cu|CU|hip)>*$")
  foreach(source IN LISTS sources)
    string(REGEX REPLACE "^\\$<.*:([^:>]+)>+$" "\\1" source "${source}")
    get_filename_component(source "${source}" ABSOLUTE BASE_DIR "${folder}")
    get_source_file_property(language "${source}" TARGET_DIRECTORY ${target} LANGUAGE)
    if(NOT language)
      set_source_files_properties("${source}" TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE HIP)
    endif()
  endforeach()

  # With no standard of its own HIP takes C++'s, which may be too old for its headers.
  get_target_property(own_standard ${target} HIP_STANDARD)
  get_target_property(host_standard ${target} CXX_STANDARD)
  if(NOT own_standard AND host_standard MATCHES "^(98|11|14)$")
    set_property(TARGET ${target} PROPERTY HIP_STANDARD 17)
    set(leniency -Wno-register -Wno-dynamic-exception-spec)
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:HIP>:${leniency}>")
  endif()

  get_property(kernel_flags GLOBAL PROPERTY GPUPORT_FLAGS)
  set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:HIP>:SHELL:${kernel_flags}>")

  # HIP's headers need this from the host compiler.
  set_property(TARGET ${target} APPEND PROPERTY COMPILE_DEFINITIONS __HIP_PLATFORM_AMD__=1)
  # They have it warn of each status that is discarded, which CUDA's don't.
  set(is_host "$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>")
  set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS "$<${is_host}:-Wno-unused-result>")

  # The old FindCUDA module keeps its flags in this variable.
  get_directory_property(flags DIRECTORY "${folder}" DEFINITION CUDA_NVCC_FLAGS)
  string(REPLACE " " ";" flags "${flags}")
  set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:HIP>:${flags}>")

  get_directory_property(has_host_flags DIRECTORY "${folder}" DEFINITION CUDA_PROPAGATE_HOST_FLAGS)
  if(has_host_flags)
    string(TOUPPER "CMAKE_CXX_FLAGS_${CMAKE_BUILD_TYPE}" for_build_type)
    foreach(name CMAKE_CXX_FLAGS ${for_build_type})
      get_directory_property(host_flags DIRECTORY "${folder}" DEFINITION ${name})
      separate_arguments(host_flags NATIVE_COMMAND "${host_flags}")
      list(FILTER host_flags INCLUDE REGEX "^-[DUI].")
      set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:HIP>:${host_flags}>")
    endforeach()
  endif()

  get_target_property(is_separable ${target} CUDA_SEPARABLE_COMPILATION)
  get_directory_property(language_flags DIRECTORY "${folder}" DEFINITION CMAKE_HIP_FLAGS)
  # nvcc optimises kernels whatever the build type.
  if(NOT "${flags} ${language_flags}" MATCHES "(^|[ ;])-O")
    set(is_plain "$<AND:$<COMPILE_LANGUAGE:HIP>,$<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>>")
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS "$<${is_plain}:SHELL:-Xarch_device -O3>")
  endif()
  # The GPU compiler links such a target, and gets no C++ flags then. Its OpenMP runtime serves GCC's objects too.
  get_directory_property(host_flags DIRECTORY "${folder}" DEFINITION CMAKE_CXX_FLAGS)
  get_target_property(options ${target} COMPILE_OPTIONS)
  if(sources AND "${flags} ${language_flags} ${host_flags} ${options}" MATCHES "-fopenmp")
    set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS "$<$<LINK_LANGUAGE:HIP>:-fopenmp>")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_OPTIONS "$<$<LINK_LANGUAGE:HIP>:-fopenmp>")
  endif()
  if(sources AND (is_separable OR "${flags} ${language_flags}" MATCHES "-fgpu-rdc"))
    set(link "$<$<LINK_LANGUAGE:HIP>:-fgpu-rdc;--hip-link;SHELL:${kernel_flags}>")
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:HIP>:-fgpu-rdc>")
    set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS "${link}")
    get_target_property(type ${target} TYPE)
    if(type MATCHES "STATIC|OBJECT")
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_OPTIONS "${link}")
    endif()
  endif()
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")
