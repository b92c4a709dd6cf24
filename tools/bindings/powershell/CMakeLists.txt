# The PowerShell module, with its library inside it: in build/powershell/Escpipe, and installed.

set(ESCPIPE_INSTALL_POWERSHELLDIR share/powershell/Modules
    CACHE STRING "Where the PowerShell module is installed, under the prefix")

set(module ${PROJECT_BINARY_DIR}/powershell/Escpipe)
file(GLOB sources CONFIGURE_DEPENDS *.cs *.psm1)
file(REMOVE_RECURSE ${module})
file(MAKE_DIRECTORY ${module})
foreach(source ${sources})
  configure_file(${source} ${module}/ COPYONLY)
endforeach()
configure_file(Escpipe.psd1.in ${module}/Escpipe.psd1 @ONLY)

include(Maml.cmake)
include(Help.cmake)
# PowerShell names the help file after the assembly's file, and ours is only in memory.
maml_write(${module}/en-US/-Help.xml)

if(WIN32)
  set(library escpipe.dll)
else()
  get_target_property(soversion escpipe_shared SOVERSION)
  set(library libescpipe.so.${soversion})
endif()
add_custom_command(OUTPUT ${module}/${library} DEPENDS escpipe_shared VERBATIM
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:escpipe_shared> ${module}/${library})
add_custom_target(escpipe_powershell ALL DEPENDS ${module}/${library})

if(ESCPIPE_INSTALL)
  set(destination ${ESCPIPE_INSTALL_POWERSHELLDIR})
  install(DIRECTORY ${module} DESTINATION ${destination} PATTERN ${library} EXCLUDE)
  cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE modules)
  file(RELATIVE_PATH installed_library ${modules}/Escpipe ${CMAKE_INSTALL_FULL_LIBDIR}/${library})
  file(CREATE_LINK ${installed_library} ${CMAKE_CURRENT_BINARY_DIR}/${library} SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${library} DESTINATION ${destination}/Escpipe)
endif()
