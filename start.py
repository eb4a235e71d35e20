"""Sets up a private environment in `.venv`, then starts the game or runs the tests.

python3 start.py [ARGUMENTS OF shapemill]
python3 start.py test [ARGUMENTS OF pytest]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PROGRAMS = HOME / ("Scripts" if os.name == "nt" else "bin")


def install(target: str) -> None:
    """Does nothing if the same was installed from the same `pyproject.toml`."""
    recipe = (ROOT / "pyproject.toml").read_bytes()
    receipt = HOME / f"installed{target.lstrip('.')}"
    if not receipt.exists() or receipt.read_bytes() != recipe:
        print("Installing Shapemill into .venv ...", file=sys.stderr)
        venv.create(HOME, with_pip=True)
        pip = [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--editable", target]
        if status := subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
            sys.exit(status)
        receipt.write_bytes(recipe)


if __name__ == "__main__":
    if sys.argv[1:2] == ["test"]:
        install(".[dev]")
        sys.exit(subprocess.call([PROGRAMS / "python", "-m", "pytest", *sys.argv[2:]], cwd=ROOT))
    install(".")
    sys.exit(subprocess.call([PROGRAMS / "shapemill", *sys.argv[1:]]))
