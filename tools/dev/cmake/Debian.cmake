# `cpack` in the build folder makes one .deb of everything that is installed.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The escpipe authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
    GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION text)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "The escpipe command, the C and C++ libraries with their headers, the Python\npackage and the PowerShell module.")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

# Depends is read off the binaries. The rest is for programs that are built on the libraries.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3 (>= 3.10)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libboost1.81-dev, libbrotli-dev, libbz2-dev, libfmt-dev, libidn2-dev, libisal-dev, \
liblzma-dev, libsimdjson-dev, libssl-dev, libuchardet-dev, libzip-dev, libzstd-dev")

include(CPack)
