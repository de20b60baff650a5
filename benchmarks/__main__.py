"""Every speed benchmark, one after another, each in a process of its own.

MOVECUE_DATA=DIR python -m benchmarks
"""

import os
import subprocess
import sys

SPEED = ("pose_speed", "model_speed", "training_speed", "latency", "window")

for name in SPEED:
    print(f"\n{name}", flush=True)
    subprocess.run(
        [sys.executable, "-m", f"benchmarks.{name}"], env=os.environ | {"OMP_NUM_THREADS": "1"}, check=True
    )
