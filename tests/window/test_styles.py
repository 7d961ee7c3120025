import re
from pathlib import Path

WEB = Path(__file__).parents[2] / "web"


def test_a_side_s_spacing_is_given_to_firefox_too():
    styles = "".join(file.read_text() for page in ("canvas", "dictation") for file in (WEB / page).rglob("*.css"))

    pattern = r"-webkit-(padding|margin|border)-(start|end): (.*);"
    uses = [(rule, *use) for rule in styles.split("}") for use in re.findall(pattern, rule)]

    assert uses
    for rule, name, side, value in uses:
        assert f"{name}-inline-{side}: {value};" in rule
