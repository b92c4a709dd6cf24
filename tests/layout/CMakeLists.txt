escpipe_script_test(layout_test.py)
