"""A made-up canvas like one that is worked in: each topic is a conversation, a group of notes and their links."""

import math
import random
import string

from yuu_shell.scene.entities import Camera, Entity, Link, Turn
from yuu_shell.scene.scene import Contents

NOTES = 8


def working_canvas(topics, seed):
    chance = random.Random(seed)
    words = ["harbour", *("".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 9))) for _ in range(3000))]

    def prose(most):
        return " ".join(chance.choices(words, k=chance.randint(most // 4 + 1, most))).capitalize()

    def reply():
        return f"{prose(80)}.\n\n- **{prose(3)}** {prose(20)}\n- {prose(20)}\n\n```python\nprint({prose(6)!r})\n```"

    scene, columns = Contents(camera=Camera(700, 250)), math.ceil(math.sqrt(topics))
    for topic in range(topics):
        x, y, talk = topic % columns * 1900, topic // columns * 700, f"talk-{topic}"
        scene.entities.append(Entity(talk, "conversation", x, y, 480, 440, title=prose(5), session=talk))
        scene.entities.append(Entity(f"group-{topic}", "group", x + 540, y - 20, 1120, 400, title=prose(3)))
        for n in range(chance.randint(2, 18)):
            scene.turns.append(Turn(f"{talk}-{n}", talk, n, f"{prose(25)}?", reply=reply(), state="done"))
        notes = [f"note-{topic}-{n}" for n in range(NOTES)]
        for n, id in enumerate(notes):
            text = f"## {prose(4)}\n{prose(40)}"
            scene.entities.append(Entity(id, "text", x + 560 + n % 4 * 280, y + n // 4 * 200, 240, 160, 1, text=text))
        scene.links.extend(Link(f"link-{id}", id, chance.choice([talk, notes[0]]), prose(2)) for id in notes[4:])
    # The word that is searched for, which a small canvas could lack.
    scene.entities.append(Entity("sought", "text", 0, -300, 240, 160, text="The harbour"))
    return scene
