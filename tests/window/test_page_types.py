from build_scripts.page_types import PAGES, typedefs


def test_the_pages_types_are_those_of_the_messages():
    for path, roots in PAGES.items():
        assert path.read_text() == typedefs(roots), "Run build_scripts/page_types.py"
