"""Gathers the licence of everything that the bundle carries."""

import json
import re
import shutil
from importlib.metadata import distributions
from pathlib import Path

_PREFACE = Path(__file__).with_name("licences.md")
_TEXT = re.compile(r"(^|/)(licen[cs]e|copying|notice|thirdpartynotices)", re.IGNORECASE)
# The wheels that have code under these bring no copy of them.
_COMMON = "Apache-2.0", "GPL-2", "GPL-3", "LGPL-2.1", "LGPL-3", "MPL-2.0"


def of_conda(prefix: Path, into: Path) -> None:
    """For each package that pruning has left something of."""
    for record in (json.loads(path.read_bytes()) for path in prefix.glob("conda-meta/*.json")):
        if any((prefix / file).is_file() for file in record["files"]):
            info = Path(record["extracted_package_dir"], "info")
            about = json.loads((info / "about.json").read_bytes())
            texts = {path.relative_to(info / "licenses"): path for path in info.glob("licenses/**/*") if path.is_file()}
            _file(into / f"{record['name']}-{record['version']}", about.get("license", ""), record["url"], texts)


def of_wheels(site: Path, into: Path) -> None:
    # Each has a digest after its name.
    nested = {re.sub(r"-[0-9a-f]{8}.*|\.so.*", "", file.name) for file in site.glob("*.libs/*")}
    if unlisted := sorted(nested - set(re.findall(r"[\w-]+", _PREFACE.read_text()))):
        raise SystemExit(f"Wheels have brought {unlisted}. Add them, with their licences, to {_PREFACE}.")
    for wheel in distributions(path=[str(site)]):
        about = wheel.metadata
        classes = [line.rpartition(" :: ")[2] for line in about.get_all("Classifier", []) if "License ::" in line]
        names = [*about.get_all("License-Expression", []), ", ".join(classes), *about.get_all("License", [])]
        texts = {Path(file): site / file for file in wheel.files or () if _TEXT.search(str(file))}
        source = f"https://pypi.org/project/{wheel.name}/{wheel.version}/"
        _file(into / f"{wheel.name}-{wheel.version}", next(filter(None, names), ""), source, texts)


def write_index(folder: Path) -> None:
    (folder / "common").mkdir()
    for name in _COMMON:
        shutil.copy(Path("/usr/share/common-licenses", name), folder / "common")
    rows = [
        f"| {about.parent.relative_to(folder)} | {' | '.join(about.read_text().splitlines())} |\n"
        for about in sorted(folder.glob("*/*/ABOUT"), key=lambda path: str(path).lower())
    ]
    (folder / "README.md").write_text(_PREFACE.read_text() + "".join(rows))


def _file(folder: Path, licence: str, source: str, texts: dict[Path, Path]) -> None:
    texts = {name: path for name, path in texts.items() if path.is_file() and path.suffix != ".py"}
    if not licence and not texts:
        raise SystemExit(f"{folder.name} states no licence, so it cannot be bundled.")
    folder.mkdir()
    (folder / "ABOUT").write_text(f"{licence.strip().partition(chr(10))[0][:100] or 'See its folder'}\n{source}\n")
    for name, path in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)
