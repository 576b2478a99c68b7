"""usage: run.py TEST...

Runs tests as `python3 -m unittest -v` does, and then prints a line for each that was skipped. scripts/test gathers
those lines into its summary."""
import sys
import unittest

result = unittest.main(module=None, verbosity=2, exit=False).result
for test, reason in result.skipped:
    print(f"SKIPPED\t{reason}\t{test.id()}")
sys.exit(not result.wasSuccessful())
