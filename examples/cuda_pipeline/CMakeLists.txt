# In a project of your own, begin with:
#
#   project(pipeline LANGUAGES CXX CUDA)
#   find_package(softlock REQUIRED COMPONENTS cuda)

add_executable(softlock_cuda_pipeline pipeline.cu)
set_target_properties(softlock_cuda_pipeline PROPERTIES OUTPUT_NAME cuda-pipeline)
target_link_libraries(softlock_cuda_pipeline PRIVATE softlock::cuda)
