"""Commands about Yuu itself: its models, its notices and its end."""

from collections.abc import Callable

from yuu_shell.commands.table import Commands
from yuu_shell.notices import Notices, Topic
from yuu_shell.orchestrator.agents import Agents
from yuu_shell.orchestrator.hearing import Hearing
from yuu_shell.orchestrator.relevance import Relevance


def add_upkeep_commands(
    commands: Commands,
    agents: Agents,
    hearing: Hearing,
    relevance: Relevance,
    notices: Notices,
    end: Callable[[], None],
) -> None:
    @commands.add("model.upgrade", needs_app=True)
    def upgrade() -> None:
        """Tries again to download the local model that a lesser one stands in for."""
        agents.upgrade()

    @commands.add("model.reload", needs_app=True)
    def reload_model() -> None:
        """Tries again to get the chat model ready."""
        agents.configure(agents.settings)

    @commands.add("speech.reload", needs_app=True)
    def reload_speech() -> None:
        """Tries again to get the speech model ready."""
        hearing.reload()

    @commands.add("routing.reload", needs_app=True)
    def reload_routing() -> None:
        """Tries again to get the routing model ready."""
        relevance.load()

    @commands.add("notice.dismiss", needs_app=True)
    def dismiss(topic: Topic) -> None:
        """Hides a notice."""
        notices.clear(topic)

    @commands.add("quit", "Quit", "primary+q", needs_app=True)
    def quit_yuu() -> None:
        """Saves and exits."""
        end()
