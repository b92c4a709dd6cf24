# The other tests here rebuild the library or need root, so they are run by hand or by CI.
if(ESCPIPE_INSTALL AND NOT ESCPIPE_SANITIZE)
  escpipe_script_test(install_test.py)
endif()
