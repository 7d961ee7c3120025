from hypothesis import strategies as st

from yuu_shell.scene.changes import Edit, Put, PutTurn, Remove, Splice
from yuu_shell.scene.entities import Entity, Turn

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
    st.builds(PutTurn, st.builds(Turn, st.sampled_from("xyz"), _ids, st.just(0.0), _texts, state=st.just("done"))),
)
changes = st.lists(st.lists(_operations, min_size=1, max_size=4), max_size=15)
