# This toolchain file builds with the stand-in toolkit: cmake -B build --toolchain gpuport/with-@TARGET@.cmake
# A project may also include it before its project() command.
set(gpuport_entry "${CMAKE_CURRENT_LIST_DIR}/with-@TARGET@")

# The build folder remembers the SDK and the GPUs that it was configured for.
set(gpuport_kept GPUPORT_SDK GPUPORT_COMPILER GPUPORT_ARCH)
foreach(gpuport_name IN LISTS gpuport_kept)
  if(DEFINED CACHE{${gpuport_name}})
    set(ENV{${gpuport_name}} "$CACHE{${gpuport_name}}")
  endif()
endforeach()

if(NOT DEFINED ENV{GPUPORT_TOOLKIT})
  execute_process(COMMAND sh "${gpuport_entry}" "${CMAKE_COMMAND}" -E environment
                  OUTPUT_VARIABLE gpuport_environment RESULT_VARIABLE gpuport_status)
  if(NOT gpuport_status EQUAL 0)
    message(FATAL_ERROR "${gpuport_entry} failed")
  endif()
  # CMake would take the folders in C_INCLUDE_PATH for the compiler's own, and leave them out of its commands.
  set(gpuport_names "PATH|LIBRARY_PATH|LD_[A-Z_]+|CMAKE_[A-Z]+_PATH|(CUDA|ROCM|HIP|NVCC|GPUPORT_)[A-Za-z_]*")
  string(REGEX MATCHALL "\n(${gpuport_names})=[^\n;]*" gpuport_settings "\n${gpuport_environment}")
  foreach(gpuport_setting IN LISTS gpuport_settings)
    string(REGEX MATCH "([A-Za-z_]+)=(.*)" gpuport_setting "${gpuport_setting}")
    set(ENV{${CMAKE_MATCH_1}} "${CMAKE_MATCH_2}")
  endforeach()
endif()

set(gpuport_launcher /usr/bin/env)
foreach(gpuport_name IN LISTS gpuport_kept)
  set(${gpuport_name} "$ENV{${gpuport_name}}" CACHE STRING "A setting of gpuport's stand-in toolkit")
  string(REPLACE "'" "'\\''" gpuport_value "${${gpuport_name}}")
  string(APPEND gpuport_launcher " '${gpuport_name}=${gpuport_value}'")
endforeach()
string(REPLACE "'" "'\\''" gpuport_value "${gpuport_entry}")
foreach(gpuport_rule COMPILE LINK)
  set_property(GLOBAL PROPERTY RULE_LAUNCH_${gpuport_rule} "${gpuport_launcher} sh '${gpuport_value}'")
endforeach()

set(CMAKE_HIP_PLATFORM amd CACHE STRING "The stand-in answers as AMD's compiler")
if(NOT GPUPORT_SDK STREQUAL "/usr")
  list(APPEND CMAKE_BUILD_RPATH "${GPUPORT_SDK}/lib")
endif()
