cmake_minimum_required(VERSION 3.21)
project(vectors LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

set(CMAKE_CUDA_ARCHITECTURES 80 90)
file(GLOB sources src/*.cu)
add_library(vectors STATIC ${sources})
set_target_properties(vectors PROPERTIES CUDA_STANDARD 17 CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
target_compile_options(vectors PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
target_include_directories(vectors PUBLIC include)
target_link_libraries(vectors PUBLIC CUDA::cudart PRIVATE CUDA::cublas)

add_subdirectory(app)
