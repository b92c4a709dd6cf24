# What `cmake --install` puts where. Each path in the installed tree is relative, so it can be moved.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/escpipe)

escpipe_install_libraries(escpipe escpipe escpipe_shared)
get_property(export_sets GLOBAL PROPERTY ESCPIPE_EXPORT_SETS)
list(REMOVE_DUPLICATES export_sets)
foreach(export_set ${export_sets})
  install(EXPORT ${export_set} NAMESPACE escpipe:: FILE ${export_set}-targets.cmake
          DESTINATION ${package_dir})
endforeach()
list(TRANSFORM ESCPIPE_PUBLIC_INCLUDES APPEND / OUTPUT_VARIABLE header_folders)
install(DIRECTORY ${header_folders} TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)

if(ESCPIPE_BUILD_TOOLS)
  install(TARGETS escpipe_cli)
  # The manual page and the completions.
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ TYPE DATA)
endif()
if(TARGET ngx_http_escpipe_module)
  install(TARGETS ngx_http_escpipe_module DESTINATION lib/nginx/modules)
endif()

write_basic_package_version_file(escpipe-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/escpipe-config.cmake
              ${PROJECT_BINARY_DIR}/escpipe-config-version.cmake
        DESTINATION ${package_dir})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE libdir_to_includedir)
configure_file(${CMAKE_CURRENT_LIST_DIR}/escpipe.pc.in escpipe.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/escpipe.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  include(${CMAKE_CURRENT_LIST_DIR}/Debian.cmake)
endif()
