"""`yuu`, with one more command, through which a test runs JavaScript in either page of the real host."""

import sys

from yuu_shell import app, cli
from yuu_shell.window import host


class ProbedApp(app.App):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        answers, hear = {}, self.desktop._hear

        def overhear(said):
            if isinstance(said, host.Title) and said.text.startswith("probe:"):
                _, number, answer = said.text.split(":", 2)
                answers[number] = answer
                self._changed()
            hear(said)

        self.desktop._hear = overhear
        self.events.listeners.append(lambda _: self._changed())

        @self.commands.add("probe.run")
        def run(page: host.PageName, script: str) -> None:
            self.desktop.send(host.Execute(page, script))

        @self.commands.add("probe.answer")
        def answer(number: str) -> str | None:
            return answers.get(number)


if __name__ == "__main__":
    app.App = ProbedApp
    sys.exit(cli.main())
