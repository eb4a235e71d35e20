"""Sets up a private environment in `.venv`, then starts the game, tests it or builds it.

python3 start.py [ARGUMENTS OF shapemill]
python3 start.py test [ARGUMENTS OF pytest]
python3 start.py build
"""

import os
import platform
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
IS_WINDOWS = os.name == "nt"
PROGRAMS = HOME / ("Scripts" if IS_WINDOWS else "bin")
PYTHON = PROGRAMS / ("python.exe" if IS_WINDOWS else "python")
OLDEST_PYTHON = (3, 11)
STANDARD_ERROR = 2


def install(target: str) -> None:
    """Does nothing if the same was installed from the same `pyproject.toml`."""
    recipe = (ROOT / "pyproject.toml").read_bytes()
    receipt = HOME / f"installed{target.lstrip('.')}"
    receipts = HOME.glob("installed*") if PYTHON.exists() else []
    current = [each for each in receipts if each.read_bytes() == recipe]
    if receipt in current:
        return
    if sys.version_info < OLDEST_PYTHON:
        needed = "{}.{}".format(*OLDEST_PYTHON)
        sys.exit(f"Shapemill needs Python {needed} or newer. This is {platform.python_version()}.")
    if not current:
        print("Making a private Python environment in .venv ...", file=sys.stderr)
        create_environment()
    print("Installing Shapemill's libraries, which is needed only once ...", file=sys.stderr)
    # The newest release of a library may lack a wheel, and building one would need a compiler.
    command = [PYTHON, "-m", "pip", "install", "--only-binary=:all:", "--editable", target]
    # pip's progress goes to the terminal, but not into the output of `run --json`.
    pip = subprocess.run(command, cwd=ROOT, stdout=STANDARD_ERROR, stderr=subprocess.PIPE)
    if pip.returncode:
        sys.exit(explained(pip.stderr.decode(errors="replace")))
    receipt.write_bytes(recipe)


def create_environment() -> None:
    """Outside Windows, a copied interpreter may not find its libraries, so it is linked."""
    if not IS_WINDOWS:
        # venv would keep the links of an earlier attempt, which may have been with another Python.
        for link in PROGRAMS.glob("python*"):
            link.unlink()
    for receipt in HOME.glob("installed*"):
        receipt.unlink()
    venv.create(HOME, with_pip=True, symlinks=not IS_WINDOWS)


def explained(complaint: str) -> str:
    """pip also finds no match when it cannot reach its index, but it then says so first."""
    if "Retrying (" in complaint:
        return "Shapemill's libraries could not be downloaded. Check your internet connection."
    if "No matching distribution" in complaint or "ResolutionImpossible" in complaint:
        return (
            f"Shapemill's libraries are not published for Python {platform.python_version()} on "
            f"{sysconfig.get_platform()}. Run start.py with a 64-bit Python from 3.11 to 3.13."
        )
    return complaint.strip()


def hand_over(program: Path, *arguments: str) -> None:
    """Ctrl+C is the program's to answer: the game saves before it ends."""
    if not IS_WINDOWS:
        os.execv(program, [program, *arguments])
    # On Windows, exec would give the terminal back while the program still runs.
    for number in (signal.SIGINT, signal.SIGBREAK):
        signal.signal(number, lambda *_: None)
    sys.exit(subprocess.call([program, *arguments]))


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["test"]:
        install(".[dev]")
        os.chdir(ROOT)
        hand_over(PYTHON, "-m", "pytest", *arguments[1:])
    elif arguments == ["build"]:
        install(".[standalone]")
        os.chdir(ROOT)
        hand_over(PYTHON, "-m", "standalone.build")
    else:
        install(".")
        hand_over(PROGRAMS / "shapemill", *arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("The installation was interrupted. Run start.py again to finish it.")
