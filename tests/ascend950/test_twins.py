from pathlib import Path

from kernels import twin_tests

test_faulty, test_fixed = twin_tests(Path(__file__).with_name("kernels"))
