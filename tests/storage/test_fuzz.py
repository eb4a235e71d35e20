"""Whatever a reader is given, it raises an `InputError` or gives something that the game can use.

Kernels only notice a bad index under NUMBA_BOUNDSCHECK=1, so set that for a long run.
"""

import base64
import json
import random
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from game.campaign import games
from game.catalog.kind import Setting
from game.catalog.kinds import KINDS
from game.catalog.tables import TRAITS
from game.errors import InputError
from game.shapes.codes import parse_shape, shape_code
from game.sim.query.gather import Gatherer
from game.sim.recording import Recorder, replay
from game.sim.simulation import Simulation
from game.sim.snapshot import Detail, View
from game.storage.saves import resuming
from game.storage.saves.journal_format import Entry, PastPacker, packed_entry
from game.storage.saves.read_write import Marker, Save, Viewpoint, read_save, write_save
from game.storage.saves.recordings import read_recording, write_recording
from game.storage.saves.resuming import resume_save
from game.storage.saves.save_file import digest_of
from game.storage.saves.versions import folder_beside
from game.storage.shapez2.exporting import blueprint_string
from game.storage.shapez2.importing import parse_blueprint
from game.storage.shapez2.space_belts import SPACE_IDS
from game.storage.shapez2.strings import pack, unpack
from game.ui.factory.opening import examples
from game.world import commands
from game.world.area import Area
from game.world.arranging import Motion
from game.world.blocks import in_block
from game.world.layout import Building, Layout
from game.world.rig import rig_for
from tests.sim.stories import SCHEDULES
from tests.sim.test_promise import start, story
from tests.storage.mutations import LENGTH, change_json, damage_journal, damage_save, text_near

OLD_SAVES = sorted(Path(__file__).parent.glob("saves/*.shapemill"))
SETTINGS = {
    Setting.NONE: "",
    Setting.TEXT: "Words",
    Setting.SHAPE: "CrRgSbWy:P-cr----",
    Setting.COLOUR: "g",
    Setting.SIGNAL: "-7",
    Setting.SWITCH: "on",
    Setting.COMPARISON: ">=",
    Setting.GOAL: "2",
    Setting.CHANNEL: "7",
    Setting.NAME: "Mine",
    Setting.SCHEDULE: SCHEDULES[1],
    Setting.MODULE: '{"name":"Cutter","size":[2,1]}',
}
EVERY_KIND = Layout.of(
    (
        in_block(kind.name, i % 8, 9 + i // 8, floor)
        if TRAITS["snaps"][i]
        else Building(kind.name, 8 * (i % 12), 8 * (i // 12), floor)
    )._replace(setting=SETTINGS[kind.setting])
    for i, kind in enumerate(KINDS)
    for floor in [min(2 if "down" in kind.name else 0, int(TRAITS["top"][i]))]
    if not kind.fixed
)


def fuzz(rounds, read, use):
    """Both outcomes must be common, or else the damage tests nothing."""
    outcomes = Counter()
    for seed in range(rounds * LENGTH):
        try:
            try:
                found = read(random.Random(seed))
            except InputError as error:
                assert len(str(error).splitlines()) == 1 and len(str(error)) < 400
                outcomes["refused"] += 1
            else:
                use(found)
                outcomes["used"] += 1
        except Exception as error:
            error.add_note(f"with seed {seed}")
            raise
    assert min(outcomes["refused"], outcomes["used"]) > outcomes.total() / 20, outcomes


def play_on(simulation, path):
    """Look, run, edit, save, and require that the save opens as the same world."""
    with closing(simulation):
        games.watch(simulation)
        area = Area(-32, -32, 32, 32)
        Gatherer(simulation).gather(View(area, area, range(3), Detail.NEAR))
        simulation.advance(130)
        games.referee_of(simulation).standing()
        simulation.stalled()
        layout = simulation.world.layout()
        simulation.execute(commands.Remove(layout.where(np.arange(0, len(layout), 7))))
        simulation.execute(commands.Undo())
        simulation.advance(50)
        state = simulation.state()
        counts = [*state.delivered.values(), *state.trashed.values(), *state.poured.values()]
        if state.tick > 2**56 or max(counts, default=0) > 2**62:  # it began at a stated limit
            with pytest.raises(InputError, match="cannot be saved"):
                write_save(path, Save(state))
            return
        write_save(path, Save(state))
        with closing(games.resume(read_save(path).state, 1)) as again:
            assert again.hash() == simulation.hash()


@pytest.fixture(scope="module")
def saves(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    campaign = games.new_game(7, threads=1)
    line = [Building("belt", x, 1, 0, 2) for x in range(3, 13)]
    campaign.execute(commands.Build(Layout.of([*line, Building("extractor", 13, 1, 0, 2)])))
    rig = Simulation.on_rig(EVERY_KIND, rig_for(EVERY_KIND), threads=1)
    for name, simulation in (("campaign", campaign), ("rig", rig)):
        simulation.advance(2400)
        view = Viewpoint(1, 2, 32, 0), (Marker("Here", 1, 2),)
        write_save(folder / name, Save(simulation.state(), b"", *view, pinned=("CuCuCuCu",)))
    assert campaign.state().delivered
    late = Path(__file__).parent / "saves/format-1.recording"
    return [*[folder / "campaign", late] * 3, folder / "rig", *examples(), *OLD_SAVES]


def test_saves(saves, tmp_path):
    def read(rng):
        damage_save(rng.choice(saves), tmp_path / "damaged", rng)
        return games.resume(read_save(tmp_path / "damaged").state, 1)

    fuzz(150, read, lambda simulation: play_on(simulation, tmp_path / "again"))


@pytest.mark.parametrize("part", ["goals", "statistics"])
def test_a_key_from_the_file_is_quoted_in_one_short_line(part):
    state = games.new_game(7, threads=1).state()
    state.progress[part]["\n" * 1000] = 0
    with pytest.raises(InputError, match=r"\A.{1,300}\Z"):
        games.resume(state)


def test_recordings(tmp_path):
    simulation = games.new_game(7, sandbox=True, threads=1)
    recorder = Recorder(simulation)
    some = EVERY_KIND.moved(8, 8).where(np.arange(0, len(EVERY_KIND), 3))
    for command in (
        commands.Build(EVERY_KIND.moved(8, 8)),
        commands.Build(some.moved(0, 4), commands.Replace.ANYTHING, some),
        commands.Empty(some),
        commands.Flush(8, 8, 0),
        commands.SetBeltSpeed(150),
        commands.Clear(Area(0, 0, 40, 40), 0),
        commands.Undo(),
        commands.Remove(some.moved(0, 4)),
    ):
        simulation.execute(command)
        simulation.advance(7)
    write_recording(tmp_path / "sound", recorder.recording())

    def read(rng):
        damage_save(tmp_path / "sound", tmp_path / "damaged", rng)
        tape = read_recording(tmp_path / "damaged")
        simulation = games.resume(tape.start, 1)
        # A far tick is no damage: it only takes long.
        early = tuple(event for event in tape.events if event.tick < 600)
        replay(simulation, replace(tape, events=early), lambda _: None)
        return simulation

    fuzz(60, read, lambda simulation: play_on(simulation, tmp_path / "again"))


@pytest.mark.parametrize("seed", [1, 5, -2])
def test_journals(seed, tmp_path, monkeypatch):
    """The stories have paint and wires, trains, and trunks."""
    monkeypatch.setattr("game.storage.disk.folders.user_data_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(resuming, "PATIENCE", 0.05)
    simulation, path = start(story(seed)), tmp_path / "sound"
    simulation.advance(1500)
    layout, motion = simulation.world.layout(), Motion(True, 1, 400, 0)
    half, moved = layout.where(np.arange(0, len(layout), 2)), motion.of(layout)
    move = commands.Build(moved, removing=layout, motion=motion)
    for command in (move, commands.Remove(motion.of(half)), commands.Remove(moved)):
        simulation.execute(command)
    write_save(path, Save(simulation.state()))
    later = [commands.Undo()] * 3 + [commands.Empty(half), move, (Marker("Here", 1, 2),)]
    entries = [Entry(1500 + 7 * index, what) for index, what in enumerate(later)]
    sound = PastPacker().packed(simulation.history.past) + b"".join(map(packed_entry, entries))
    journal = folder_beside(path) / f"{digest_of(path)[:24]}-0.journal"
    journal.parent.mkdir(parents=True)

    def read(rng):
        journal.write_bytes(damage_journal(sound, rng))
        try:
            resumed = resume_save(path)
            for command in (commands.Undo(), commands.Undo(), commands.Redo()):
                resumed.simulation.execute(command)
            play_on(resumed.simulation, tmp_path / "again")
        except InputError as error:
            raise AssertionError("what was taken from the journal is unsound") from error
        if len(resumed.found.entries) < len(entries):
            raise InputError("some of it was left out")

    fuzz(14, read, lambda _: None)


def test_blueprints(tmp_path):
    on_tiles = EVERY_KIND.where(TRAITS["snaps"][EVERY_KIND.rows["kind"]] == 0)
    buildings = json.loads(unpack(blueprint_string(on_tiles).encode()))
    carrying = [entry for entry in buildings["BP"]["Entries"] if "C" in entry]
    ports = [{"T": "BeltPortSenderInternalVariant", "X": 17, "Y": y} for y in range(8, 12)]
    platform = {"T": "Foundation_1x1", "X": 0, "Y": 0, "Z": 0, "B": {"Entries": {"$values": ports}}}

    def read(rng):
        space = [
            {"T": rng.choice(sorted(SPACE_IDS)), "X": x, "Y": y, "R": rng.randrange(4)}
            for x, y in ((1, 0), (2, 0), (1, 1))
        ]
        platforms = {"V": 1137, "BP": {"$type": "Island", "Entries": [platform, *space]}}
        settings = {"BP": {"Entries": carrying}}
        document = json.loads(json.dumps(rng.choice([buildings, platforms, settings])))
        if "V" not in document:
            entry = rng.choice(document["BP"]["Entries"])
            data = text_near(base64.b64decode(entry["C"]).decode("latin-1"), rng, "\0\1\3\6\7r\xff")
            entry["C"] = base64.b64encode(data.encode("latin-1")).decode()
        for _ in range(rng.choice([0, 1, 1, 2])):
            change_json(document, rng)
        text = pack(json.dumps(document).encode())
        layout = parse_blueprint(text_near(text, rng) if rng.random() < 0.1 else text).layout
        return layout, Simulation.on_rig(layout, rig_for(layout), threads=1)

    def use(found):
        layout, simulation = found
        assert sorted(parse_blueprint(blueprint_string(layout)).layout) == sorted(layout)
        play_on(simulation, tmp_path / "again")

    fuzz(80, read, use)


def test_shape_codes():
    def read(rng):
        code = rng.choice(["CuCuCuCu", "P-P-crcr:SkWy--Rm", "--------:Cw------:cbcb----:RgRgRgRg"])
        for _ in range(rng.choice([1, 1, 2, 5])):
            code = text_near(code, rng)
        return code.strip(), parse_shape(code)

    def use(found):
        code, shape = found
        while code.endswith(":--------"):
            code = code.removesuffix(":--------")
        assert shape_code(shape) == code

    fuzz(3000, read, use)
