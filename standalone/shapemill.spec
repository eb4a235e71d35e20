"""What PyInstaller packs. `build.py` first makes the kernels and the icon, and then runs this."""

import sys
from importlib.metadata import version

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.utils.hooks import collect_submodules, copy_metadata

from game.kernels.cache import SHIPPED
from standalone.build import ICON, KERNELS, LICENCES, ROOT
from standalone.licences import licences_of

FOLDERS = {"assets": "game/assets", "saves": "game/saves", "game": "game"}
# The crash log asks for versions, and the lettering for pygame_gui's folder.
DESCRIBED = "shapemill", "numba", "numpy", "pygame-ce", "pygame_gui"
# Libraries import these only if they are there, or for features that the game does not use.
UNUSED = [
    *("_bz2", "_curses", "_decimal", "_lzma", "_ssl", "_uuid", "readline", "sqlite3", "tkinter"),
    *("hypothesis", "mypy", "PIL", "pkg_resources", "pytest", "setuptools", "yaml"),
    *("numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool", "numba.pycc", "numba.tests"),
]
# pygame-ce brings a typeface and a MIDI library, which the game never opens.
UNUSED_FILES = "freesansbold", "portmidi"

modules = [
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for file in (ROOT / "game").rglob("*.py")
]
data = [
    (file, place / file.parent.relative_to(ROOT / folder))
    for folder, place in FOLDERS.items()
    for file in (ROOT / folder).rglob("*")
    if file.is_file() and file.suffix not in ((".py", ".pyc") if folder == "game" else (".pyc",))
]
found = Analysis(
    [ROOT / "standalone" / "entry.py"],
    hiddenimports=modules + collect_submodules("glcontext"),
    datas=[
        *data,
        (KERNELS, SHIPPED.relative_to(ROOT)),
        *(each for name in DESCRIBED for each in copy_metadata(name)),
    ],
    excludes=UNUSED,
    optimize=0,  # The kernels are found by their bytecode.
)
for files in (found.binaries, found.datas):
    files[:] = [each for each in files if not any(name in each[0] for name in UNUSED_FILES)]
    # pygame's hook adds a second SDL. ctypes would be given that one, which has no window.
    files[:] = [each for each in files if each[0] != "SDL2.dll"]
if sys.platform == "linux":
    # A player's graphics driver needs the player's own libstdc++ and X11, and would get ours.
    found.exclude_system_libraries(["libcrypto*", "libffi*"])

LICENCES.write_text(licences_of(name for name, *_ in found.pure), "utf-8")
if sys.platform == "darwin":
    found.datas.append((LICENCES.name, str(LICENCES), "DATA"))

archive = PYZ(found.pure)
consoles = {"Shapemill": False} | ({"shapemill-console": True} if sys.platform == "win32" else {})
icon = None if sys.platform == "linux" else str(ICON)
programs = [
    EXE(archive, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, found.binaries, found.datas, name="Shapemill")
BUNDLE(
    folder,
    name="Shapemill.app",
    icon=icon,
    version=version("shapemill"),
    info_plist={"LSApplicationCategoryType": "public.app-category.simulation-games"},
)
