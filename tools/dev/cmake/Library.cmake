# libescpipe: the core, the codecs and the C ABI, in a static and a shared form.

find_package(hwy 1.0 CONFIG REQUIRED)

set(ESCPIPE_PUBLIC_INCLUDES
    ${PROJECT_SOURCE_DIR}/engine/core/include
    ${PROJECT_SOURCE_DIR}/filters/catalogue/include
    ${PROJECT_SOURCE_DIR}/tools/bindings/c/include)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS
     engine/core/*.cpp engine/simd/*.cpp filters/*/*.cpp tools/bindings/c/*.cpp)
# Only the files that define the public interface differ between the forms. The rest compile once.
file(GLOB interface CONFIGURE_DEPENDS engine/core/catalogue.cpp engine/core/pipeline.cpp
     filters/catalogue/builtin_catalogue.cpp tools/bindings/c/*.cpp)
list(REMOVE_ITEM sources ${interface})
add_library(escpipe_objects OBJECT ${sources})
add_library(escpipe STATIC ${interface} $<TARGET_OBJECTS:escpipe_objects>)
add_library(escpipe_shared SHARED ${interface} $<TARGET_OBJECTS:escpipe_objects>)
target_compile_definitions(escpipe_shared PRIVATE ESCPIPE_BUILDING_SHARED)
add_library(escpipe::escpipe ALIAS escpipe)
add_library(escpipe::shared ALIAS escpipe_shared)
foreach(library escpipe_objects escpipe escpipe_shared)
  target_include_directories(${library} PUBLIC "$<BUILD_INTERFACE:${ESCPIPE_PUBLIC_INCLUDES}>")
  target_compile_features(${library} PUBLIC cxx_std_20)
  # The loops that gain from vectors are written with them. On the short ones g++'s own attempts
  # only add set-up, and loads that stall on the scalar stores before them.
  target_compile_options(${library} PRIVATE -fno-semantic-interposition
                         $<$<CXX_COMPILER_ID:GNU>:-fno-tree-vectorize>)
  # Else a kernel's speed moves by up to a fifth with the size of the code before it.
  target_compile_options(${library} PRIVATE -falign-functions=64)
endforeach()
# Only Highway's headers are used, so no program needs libhwy.
target_include_directories(escpipe_objects SYSTEM PRIVATE
                           $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)

set_target_properties(escpipe_shared PROPERTIES OUTPUT_NAME escpipe
                      VERSION ${PROJECT_VERSION} SOVERSION 0)
if(WIN32)
  set_target_properties(escpipe_shared PROPERTIES PREFIX "")
else()
  set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
  set_target_properties(escpipe_shared PROPERTIES LINK_DEPENDS ${exports})
  target_link_options(escpipe_shared PRIVATE "LINKER:--version-script=${exports}"
                      LINKER:-Bsymbolic-functions)
endif()
