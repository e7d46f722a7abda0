import copy
import pickle

import pytest

import kasuri as k
from states import STATES, STORED, space, tools, use_tools, values


def repickled(value):
    return pickle.loads(pickle.dumps(value))


def stored(name):
    return pickle.loads((STORED / f"{name}-1.pickle").read_bytes())


def test_every_class_with_state_has_an_example():
    assert set(STATES) == {name for name in k.__all__ if hasattr(getattr(k, name), "restore")}


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, repickled])
@pytest.mark.parametrize("name", STATES)
def test_a_copy_goes_on_as_the_original_does(name, duplicate):
    state, original = STATES[name], STATES[name].build()
    twin = duplicate(original)
    expected = [state.advance(original) for _ in range(2)]
    assert expected[0] != expected[1]
    assert [state.advance(twin) for _ in range(2)] == expected


@pytest.mark.parametrize("name", STATES)
def test_a_restore_rolls_back_in_place(name):
    state, original = STATES[name], STATES[name].build()
    snapshot, results = copy.copy(original), []
    for _ in range(3):
        results.append(state.advance(original))
        original.restore(snapshot)
        original.restore(original)
    assert results == [state.advance(state.build())] * 3


@pytest.mark.parametrize("name", STATES)
def test_a_stored_pickle_still_opens(name):
    state = STATES[name]
    assert state.advance(stored(name)) == state.advance(state.build())


@pytest.mark.parametrize("name", STATES)
def test_a_damaged_pickle_raises_or_loads(name):
    load, (data,) = STATES[name].build().__reduce__()
    for damaged in (data[: len(data) // 2], b"\x7f" + data[1:]):
        with pytest.raises(k.InvalidError):
            load(damaged)
    for index in range(min(len(data), 400)):
        for patch in (b"\0", b"\xff\xff\xff\xff\x0f"):
            try:
                loaded = load(data[:index] + patch + data[index + 1 :])
            except k.InvalidError:
                continue
            assert type(copy.copy(loaded)).__name__ == name


def test_values_and_tools_are_copied_and_stored():
    assert values() == copy.deepcopy(values()) == repickled(values()) == stored("values")
    assert [type(value) for value in stored("values")] == [type(value) for value in values()]
    for duplicate in (map(copy.copy, tools()), copy.deepcopy(tools()), repickled(tools()), stored("tools")):
        assert use_tools(*duplicate) == use_tools(*tools())


@pytest.mark.parametrize("duplicate", [copy.deepcopy, repickled])
def test_a_game_gets_its_space_and_its_walls_back_as_one(duplicate):
    original = space()
    walls, twin = duplicate((original.walls, original))
    walls[9, 9] = k.Tile.WALL
    assert (twin.walls[9, 9], original.walls[9, 9]) == (k.Tile.WALL, k.Tile.EMPTY)


def test_a_view_of_the_walls_follows_a_restore():
    original = space()
    walls, snapshot = original.walls, copy.copy(original)
    walls[9, 9] = k.Tile.WALL
    original.restore(snapshot)
    assert walls[9, 9] == k.Tile.EMPTY
