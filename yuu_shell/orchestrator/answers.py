"""Follows a reply as it streams, and does what its decision says, as far as that is allowed."""

from typing import Literal

from yuu_shell.orchestrator import context, replies, showcase
from yuu_shell.orchestrator.agents import Agents
from yuu_shell.orchestrator.events import Event, Events
from yuu_shell.orchestrator.replies import Decision, Reading
from yuu_shell.orchestrator.requests import Request
from yuu_shell.orchestrator.results import Results
from yuu_shell.orchestrator.routing import Route
from yuu_shell.orchestrator.showcase import Piece
from yuu_shell.scene.clock import turn_time
from yuu_shell.scene.packing import packed
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import MAX_TEXT
from yuu_shell.sidecar.messages import Answer, Done, Failed, Retrying, Started, Token

_COMPACT = 240
"""The most characters that an action may say. Anything larger is a conversation."""
_REFUSED = "*The model named an entity that it had not been shown, or could not change, so nothing was changed.*"
_TOO_LONG = f"The reply was ended at {MAX_TEXT:,} characters, which is the limit. Ask for a part of it."


class Answers:
    def __init__(self, scene: Scene, agents: Agents, results: Results, events: Events) -> None:
        self._scene, self._agents, self._results, self._events = scene, agents, results, events
        self._streams: dict[str, Event] = {}

    def hear(self, request: Request, answer: Answer) -> Literal["going", "moved", "ended"]:
        """A turn that has moved is to be asked again, in the conversation that it belongs to."""
        if isinstance(answer, Retrying) and answer.wait >= 1:
            request.delay = f"Trying again in {answer.wait:.0f} s. {answer.cause}"
            self._results.put(request, "transient", state="waiting")
        elif request.delay:
            request.delay = ""
            self._results.put(request, "transient", state="working")
        if isinstance(answer, Started):
            self._results.put(request, "transient", state="working", model=answer.model)
        if isinstance(answer, Token) and request.unheard is not None:
            request.unheard += len(answer.text)
        elif isinstance(answer, Token):
            self._count(request, answer)
        elif not isinstance(answer, Done | Failed):
            return "going"
        error = answer.error if isinstance(answer, Failed) else _TOO_LONG * (len(request.raw) > MAX_TEXT)
        finished = bool(error) or not isinstance(answer, Token)
        if isinstance(answer, Token) and not (finished or replies.worth_reading(request.raw, answer.text)):
            return "going"
        if request.spoken:
            reading = Reading(None, request.raw, [])
        else:
            reading = replies.read(request.raw, request.decides or bool(request.schema), finished)
        if reading.decision and not request.decision:
            request.decision = reading.decision
            if not error and self._join(request, reading.decision):
                return "moved"
        if finished:
            self._finish(request, reading, error)
            return "ended"
        if reading.words != request.turn.reply:
            if not self._is_action(request, reading.words):
                self._results.give_card(request)
            self._results.put(request, "transient", reply=reading.words)
        return "going"

    def act(self, request: Request, piece: Piece) -> None:
        """Carries out an action that needs no model."""
        request.decision, request.may_show = Decision(True, "", ""), True
        self._finish(request, Reading(request.decision, "", [piece]), "")

    def _count(self, request: Request, token: Token) -> None:
        """A whole stream is one event, which grows."""
        if not request.raw or request.asked not in self._streams:
            self._streams = dict(list(self._streams.items())[-16:])
            self._streams[request.asked] = self._events.record(
                "sidecar.tokens", request=request.asked, conversation=request.card, count=0
            )
        request.raw += token.text
        stream = self._streams[request.asked]
        stream.update(count=stream["count"] + 1, characters=len(request.raw))

    def _join(self, request: Request, decision: Decision) -> bool:
        """Only one that the rules left open, that was in view at Enter, and that is still there."""
        card = self._scene.entities.get(decision.conversation)
        allowed = request.route.by == "model" and decision.conversation in request.route.offers
        if not (card and allowed and not card.parked and request.decides and request.homeless and request.seen):
            return False
        self._record(request, "appended", conversation=card.id)
        self._agents.retire(request.session)
        told = request.context = context.describe(self._scene, request.seen, self._agents.abilities, card.id)
        request.card, request.session, request.route = card.id, card.session, Route(card.id, "the model decided")
        request.decides, request.decision, request.raw = False, None, ""
        directions = replies.directions(False, request.may_show)
        fields = {"context": packed(told.text), "pictures": told.pictures, "directions": directions, "offers": ()}
        self._results.rehome(request, card.id, state="waiting", reply="", **fields)
        return True

    def _finish(self, request: Request, reading: Reading, error: str) -> None:
        results, pieces = (
            self._results,
            reading.pieces or (showcase.lifted(reading.words, request.lifts) if request.lifts else []),
        )
        acts = self._is_action(request, reading.words) and not error
        if not acts:
            results.give_card(request)
        refused = results.place(request, pieces) if request.may_show and not error else pieces
        kept = [_REFUSED] * any(piece.id for piece in refused) + [piece.markdown for piece in refused]
        words = "\n\n".join(filter(None, [reading.words, *kept]))
        wordless = bool(request.turn.uses or request.turn.steps or request.turn.cut)
        if not (words or request.entities or error or wordless):
            error = "The model gave no answer that could be read. Retry."
        if acts and not refused and not error:
            results.put(request, "transient", state="done", reply=words)
            results.drop(request)
            self._agents.retire(request.session)
            if words and not request.entities:
                results.notify(words)
        else:
            results.give_card(request)
            words = words or ("" if error or wordless else "*On the canvas.*")
            raw = request.raw if request.raw.strip() != words.strip() else ""
            results.put(
                request,
                "durable",
                state="failed" if error else "done",
                error=error,
                reply=words,
                raw=raw,
                time=turn_time(self._scene),
            )
            results.tell_if_parked(request)
        if request.decides or request.decision or pieces:
            did = "failed" if error else "acted" if request.homeless else "created" if request.created else "appended"
            self._record(request, did, entities=request.entities, refused=len(refused))

    def _is_action(self, request: Request, words: str) -> bool:
        acts = request.may_show and request.decision and request.decision.action
        return bool(acts and request.homeless and len(words) <= _COMPACT)

    def _record(self, request: Request, did: str, **details: object) -> None:
        decided = request.decision and {
            "presentation": "action" if request.decision.action else "conversation",
            "conversation": request.decision.conversation or None,
        }
        known = {"request": request.asked, "conversation": None if request.homeless else request.card}
        self._events.record("canvas.decision", **(known | details), decision=decided, did=did)
