# A wheel holds the command, and the libraries that it and `_pages` load, but for the C and C++ runtimes.

# The old kind of search path also serves the libraries that those libraries load.
set_target_properties(escpipe_cli PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
set_target_properties(escpipe_python_pages PROPERTIES INSTALL_RPATH $ORIGIN/lib)
target_link_options(escpipe_cli PRIVATE LINKER:--disable-new-dtags)
target_link_options(escpipe_python_pages PRIVATE LINKER:--disable-new-dtags)
install(TARGETS escpipe_cli DESTINATION ${installed}/bin COMPONENT python)

# A wheel has no links, so each library is one file, under the name that is looked for.
install(CODE "set(folder \"\${CMAKE_INSTALL_PREFIX}/${installed}/lib\")" COMPONENT python)
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES $<TARGET_FILE:escpipe_cli>
       RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc..)[.]so")
  file(MAKE_DIRECTORY ${folder})
  foreach(library ${libraries})
    cmake_path(GET library FILENAME name)
    file(COPY_FILE ${library} ${folder}/${name})

    # Its licence goes with it.
    file(REAL_PATH ${library} real)
    cmake_path(GET real FILENAME real)
    execute_process(COMMAND dpkg-query --search */${real} OUTPUT_VARIABLE owner ERROR_QUIET)
    if(owner MATCHES "^([^:]+):" AND EXISTS /usr/share/doc/${CMAKE_MATCH_1}/copyright)
      file(COPY_FILE /usr/share/doc/${CMAKE_MATCH_1}/copyright ${folder}/${name}.copyright)
    else()
      message(WARNING "Add the licence of ${name} before you pass this wheel on")
    endif()
  endforeach()
]] COMPONENT python)
