"""Plays, saves and is killed, again and again. Each time the save must open on a world that was.

python -m tests.storage.saves.killed_player FOLDER KILLS
"""

import os
import random
import signal
import sys
import threading
import time
from pathlib import Path

from game.campaign.games import watch
from game.sim.runner import Runner
from game.storage.disk import folders
from game.storage.saves.journal import Journal
from game.storage.saves.read_write import Save
from game.storage.saves.resuming import resume_save
from game.storage.saves.save_file import SaveFile
from game.storage.saves.versions import folder_beside
from game.world.area import Area
from game.world.commands import Clear, Redo, Undo
from tests.sim.test_promise import start, story

TOLD = [command for _, commands in story(3).chapters for command in commands]


def commands_of(life):
    rng = random.Random(life)
    while True:
        x, y = rng.randrange(30), rng.randrange(30)
        cut = Clear(Area(x, y, x + 4, y + 4), 0)
        yield from rng.choice(([rng.choice(TOLD)], [cut, Undo()], [Undo(), Redo()]))


def play(path, life, log):
    simulation, _, digest, found = resume_save(path)
    file, runner = SaveFile("", path, digest), Runner(simulation)
    journal = file.journal = Journal(path, digest, found)

    def note(command):
        os.write(log, f"{simulation.tick} {time.time()}\n".encode())
        journal.note_command(simulation.commands, simulation.tick, command)

    def save():
        for pause in iter(lambda: random.random() * 0.5, None):
            time.sleep(pause)
            copy = runner.copy().result()
            file.write(Save(copy.state()), is_autosave=True, commands=copy.commands)

    simulation.listeners.append(note)
    runner.speed = 5
    runner.start()
    threading.Thread(target=save, daemon=True).start()
    for command in commands_of(life):
        runner.submit(command).result()
        time.sleep(random.random() * 0.06)


def kept_of(before, opened, life, ticks):
    """How many of a life's commands lead from one world to the other."""
    wanted = opened.hash()
    for count, (tick, command) in enumerate(zip([*ticks, 2**60], commands_of(life), strict=False)):
        before.advance(min(tick, opened.tick) - before.tick)
        if before.tick == opened.tick and before.hash() == wanted:
            return count
        assert tick <= opened.tick, f"life {life} opened on a world that never was"
        before.execute(command)
    raise AssertionError


def main(folder, kills):
    folders.user_data_path = lambda *_, **__: folder
    simulation, rng = start(story(3)), random.Random(0)
    watch(simulation)
    for command in TOLD:
        simulation.advance(200)
        simulation.execute(command)
        simulation.execute(Undo())
    copy = simulation.start_copy()
    while copy.proceed():
        pass
    path = SaveFile("Mill").write(Save(copy.state())).path
    before, kept, worst = resume_save(path).simulation, 0, 0.0
    for life in range(kills):
        reading, writing = os.pipe()
        if not (child := os.fork()):
            try:
                play(path, life, writing)
            finally:
                os._exit(1)
        time.sleep(rng.random() * 1.2)
        os.kill(child, signal.SIGKILL)
        killed = time.time()
        assert os.WIFSIGNALED(os.waitpid(child, 0)[1])
        os.close(writing)
        with os.fdopen(reading) as log:
            given = [line.split() for line in log]
        # A power cut tears what had not been synced, which is never more than this life wrote.
        is_torn = life % 2 and len(given) > 12
        for journal in folder_beside(path).glob("*.journal") if is_torn else ():
            with journal.open("ab") as file:
                if resume_save(path).found.entries[-1:] and _is_fresh(path, before):
                    file.truncate(max(journal.stat().st_size - rng.randrange(1, 25), 0))
                file.write(rng.randbytes(rng.randrange(40)))
        opened = resume_save(path).simulation
        count = kept_of(before, opened, life, [int(tick) for tick, _ in given])
        if count < len(given) and not is_torn:
            worst = max(worst, killed - float(given[count][1]))
        before, kept = opened, kept + count
    print(f"{kills} kills, {kept} commands kept, at worst the last {worst:.2f} s lost")
    assert kept


def _is_fresh(path, before):
    return resume_save(path).found.entries[-1].tick > before.tick


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
