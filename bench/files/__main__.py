import sys
from pathlib import Path

from bench.files import main

seed, count, folder = sys.argv[1:]
sys.exit(bool(main(int(seed), int(count), Path(folder))))
