from hypothesis import strategies as st

from yuu_shell.scene.changes import DropLink, Edit, Put, PutLink, PutTurn, Remove, Splice
from yuu_shell.scene.entities import Entity, Link, Turn

_ids, _texts = st.sampled_from("abc"), st.text(max_size=8)
_places, _sizes = st.floats(-1e6, 1e6), st.floats(16, 2000)
_entities = st.builds(
    Entity, _ids, st.sampled_from(["text", "conversation"]), _places, _places, _sizes, _sizes, text=_texts
)
_operations = st.one_of(
    st.builds(Put, _entities),
    st.builds(Edit, _ids, x=_places, title=_texts),
    st.builds(Splice, _ids, st.just(0), st.integers(0, 4), _texts),
    st.builds(Remove, _ids),
    st.builds(Edit, _ids, width=st.floats(1, 1e6), pinned=st.booleans()),
    st.builds(PutLink, st.builds(Link, st.sampled_from("kl"), _ids, _ids, _texts)),
    st.builds(DropLink, st.sampled_from("kl")),
    st.builds(PutTurn, st.builds(Turn, st.sampled_from("xyz"), _ids, st.just(0.0), _texts, state=st.just("done"))),
)
changes = st.lists(st.lists(_operations, min_size=1, max_size=4), max_size=15)
