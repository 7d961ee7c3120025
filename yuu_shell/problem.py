"""The errors that are meant for the user's eyes."""


class Problem(Exception):
    """Its message names the cause and the remedy, and is shown as it is."""


class Misuse(Problem):
    """A command that does not exist, or arguments that it does not take."""


NOT_RUNNING = "Yuu is not running. Start it with `yuu`."
