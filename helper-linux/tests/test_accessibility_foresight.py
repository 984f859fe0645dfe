import asyncio

from halohand_helper.accessibility import calls
from halohand_helper.accessibility.foresight import Foresight


class App:
    """Answers each question with what it holds at the moment of asking."""

    def __init__(self, **names):
        self.names = names
        self.asked = []

    def ask_each(self, paths, *questions):
        self.asked += paths
        replies = asyncio.get_running_loop().create_future()
        replies.set_result([self.names.get(path) for path in paths for _ in questions])
        return replies


def look(foresight, app, paths, call=calls.NAME, meanwhile=lambda: None):
    """What was asked ahead, and the answers."""

    async def run():
        app.asked = []
        with foresight.ahead(app, "window") as link:
            ahead = list(app.asked)
            meanwhile()
            return ahead, [await link.one(path, call) for path in paths]

    return asyncio.run(run())


def test_questions_are_remembered_and_answers_never():
    foresight, app = Foresight(), App(a="old", b="b")
    assert look(foresight, app, "ab") == ([], ["old", "b"])
    app.names["a"] = "new"
    assert look(foresight, app, "ab") == (["a", "b"], ["new", "b"])
    assert app.asked == ["a", "b"]


def test_an_object_that_was_missing_is_asked_for_again():
    foresight, app = Foresight(), App()
    look(foresight, app, "a")
    assert look(foresight, app, "a", meanwhile=lambda: app.names.update(a="made")) == (["a"], ["made"])


def test_an_index_is_never_asked_ahead():
    foresight, app = Foresight(), App(a="cell")
    look(foresight, app, "a", calls.cell_at(5, 0))
    assert look(foresight, app, "a", calls.cell_at(5, 0)) == ([], ["cell"])


def test_a_window_whose_objects_keep_changing_is_not_asked_ahead_until_they_settle():
    foresight, app = Foresight(), App(**dict.fromkeys("abcdef", "x"))
    ahead = [look(foresight, app, paths)[0] for paths in ("ab", "cd", "ef", "ef", "ef")]
    assert ahead == [[], ["a", "b"], [], [], ["e", "f"]]
