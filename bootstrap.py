"""Run the demo or the tests in a virtual environment of their own. It needs only Python 3.11 or later.

python3 bootstrap.py demo [options of `topictk demo`]
python3 bootstrap.py test [options of pytest]
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PLUGINS = sorted(str(path.parent) for path in ROOT.glob("plugins/*/pyproject.toml"))

TASKS = {
    "demo": ([f"{ROOT}[demo]"], ["topictk", "demo"]),
    "test": ([f"{ROOT}[test]", *PLUGINS], ["pytest", "--numprocesses=auto", "--maxprocesses=4"]),
}


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS or sys.version_info[:2] < (3, 11):
        sys.exit(__doc__)
    packages, command = TASKS[sys.argv[1]]
    environment = str(ROOT / f".venv-{sys.argv[1]}")
    python = str(Path(environment, "Scripts/python.exe" if os.name == "nt" else "bin/python"))
    print(f"Installing into {environment}", flush=True)
    for step in (
        [sys.executable, "-m", "venv", environment],
        [
            python,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-compile",
            *(f"--editable={name}" for name in packages),
        ],
        [python, "-m", *command, *sys.argv[2:]],
    ):
        if status := subprocess.run(step, cwd=ROOT, check=False).returncode:
            sys.exit(status)


if __name__ == "__main__":
    main()
