import pytest

from game.errors import InputError
from game.storage.disk import folders


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "user_data_path", lambda name, appauthor: tmp_path / name)
    return tmp_path / "shapemill"


def test_folders_are_made_when_asked_for(data):
    made = {folders.saves_folder(), folders.screenshots_folder(), folders.saves_folder()}
    made.add(folders.blueprints_folder())
    assert made == set(data.iterdir()) == {data / n for n in ("saves", "screenshots", "blueprints")}


def test_a_folder_that_cannot_be_made_says_why(data):
    data.write_text("a file in the way")
    with pytest.raises(InputError, match="cannot make the folder"):
        folders.saves_folder()
