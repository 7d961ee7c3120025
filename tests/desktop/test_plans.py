import pytest


def section(desk, name):
    return next(one for one in desk.entities("plan")[0]["sections"] if one["name"] == name)


def history(desk, plan):
    return [(one["author"], *one["sections"]) for one in desk.do("plan.history", id=plan)]


@pytest.mark.speech
def test_a_plan_is_written_by_key_and_voice_while_its_file_changes(desk, tmp_path):
    desk.type("Search for notes\n")
    desk.answered()
    desk.press("ctrl+k")
    desk.type("plan this\n")
    desk.sees("document.activeElement.dataset.key === 'context'")
    plan, file = desk.entities("plan")[0]["id"], tmp_path / "search.md"

    desk.click(*desk.where("[title='Bind to a file']"))
    desk.press("ctrl+a")
    desk.type(f"{file}\n")
    desk.reads(".chip.set", "search.md")
    desk.press("Down", "Return")
    desk.type("Find **any** note")
    desk.until(lambda: section(desk, "Goal")["text"] == "Find **any** note")

    file.write_text("# Search\n\n## Goal\n\nWorks offline.\n\n## Testing\n\nA benchmark\n")
    desk.reads("[data-key=testing] .prose", "A benchmark")
    desk.listen()
    desk.speak("in the morning")
    desk.until(lambda: "morning" in section(desk, "Goal")["text"])
    desk.type(" now")
    desk.press("ctrl+shift+d", "Escape", "space")

    desk.reads(".plan .about", "1 of 9 bars met")
    written, theirs = section(desk, "Goal")["text"].lower().split("\n")
    assert (written.replace(".", ""), theirs) == ("find **any** note in the morning now", "works offline.")
    assert section(desk, "Goal")["text"] in file.read_text()
    assert set(history(desk, plan)) == {("user", "Goal"), ("other", "Goal", "Testing")}


def test_a_passage_is_discussed_edited_and_reverted_and_all_outlives_a_kill(desk, tmp_path):
    desk.type("Search for notes\n")
    desk.do("entity.select", ids=[desk.answered()["id"]])
    desk.click(*desk.where("#bar [title^='Plan this']"))
    plan = desk.until(lambda: desk.entities("plan"))[0]["id"]
    desk.do("plan.edit", id=plan, section="Goal", text="🙂 <i>It</i> & *it* is **fast enough** for a vault")
    desk.reads(".plan strong", "fast enough")
    desk.at_rest()

    left, right, y = desk.sees("(box => [box.left, box.right, box.top + 8])($('.plan strong').getBoundingClientRect())")
    desk.drag((left + 1, y), (right - 1, y))
    desk.click(*desk.where("[data-key=goal] .offer"))
    desk.type("How fast?\n")
    desk.sees("$('mark.noted').textContent === 'fast enough'")
    desk.click(*desk.where(".plan em"))
    desk.sees("document.activeElement.matches('[data-key=goal] .editor textarea')")
    desk.press("Home")
    desk.type("Really, ")
    desk.press("Escape")
    desk.reads("[data-key=goal] .prose", "Really, 🙂 <i>It</i>")
    desk.sees("$('mark.noted').textContent === 'fast enough'")
    desk.click(*desk.where("mark.noted"))
    desk.type("50 ms\n")
    desk.reads(".comment", "50 ms")
    desk.click(*desk.where("[title='Resolve the thread']"))
    desk.reads(".fold", "1 resolved")

    desk.click(*desk.where(".plan [title=History]"))
    desk.reads(".difference ins", "Really,")
    desk.press("Down", "Return")
    desk.reads(".difference button", "Revert")
    desk.press("Tab", "Return")
    desk.until(lambda: section(desk, "Goal")["text"].startswith("🙂"))
    desk.click(*desk.where("[title='Attach a folder']"))
    desk.press("ctrl+a")
    desk.type(f"{tmp_path}/\n")
    desk.reads(".chip.set", tmp_path.name)

    before = desk.entity(plan)
    desk.kill()
    assert before in desk.json("scene")["entities"]
    [thread] = before["threads"]
    assert (thread["passage"], thread["resolved"], before["revision"]) == ("fast enough", True, 3)
    desk.json("do", "canvas.export", f'{{"path": "{tmp_path}/out.md", "id": "{plan}"}}')
    assert (
        tmp_path / "out.md"
    ).read_text() == f"# Plan: Search for notes\n\n## Goal\n\n{before['sections'][1]['text']}\n"


@pytest.mark.speech
def test_an_unsent_comment_takes_dictation_and_outlives_a_kill_and_the_loss_of_its_passage(desk):
    desk.type("Search for notes\n")
    plan = desk.do("plan.create", conversation=desk.answered()["id"])
    desk.do("plan.edit", id=plan, section="Goal", text="Fast enough")
    desk.reads("[data-key=goal] .prose", "Fast enough")
    desk.at_rest()
    desk.click(*desk.where("[data-key=goal] .prose"))
    desk.sees("document.activeElement.matches('.plan textarea')")
    desk.press("ctrl+a", "ctrl+m")
    desk.type("Ask me")
    desk.listen()
    desk.speak("in the morning")
    desk.sees("document.activeElement.value.includes('morning')")
    desk.press("ctrl+shift+d")
    desk.do("plan.edit", id=plan, section="Goal", text="Under 50 ms")
    assert (desk.entity(plan)["threads"], desk.scratchpad()) == ([], "")

    desk.kill()
    desk.start()
    desk.click(*desk.where("[data-key=goal] .thread textarea"))
    desk.press("Return")
    [thread] = desk.until(lambda: desk.entity(plan)["threads"])
    assert (thread["quote"], thread["passage"]) == ("Fast enough", None)
    assert [said["text"].lower().rstrip(".") for said in thread["comments"]] == ["ask me in the morning"]
    desk.sees("document.activeElement.dataset.key === 'goal' && $('.thread[hidden] textarea').value === ''")
