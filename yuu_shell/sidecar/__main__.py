import sys

import msgspec

from yuu_shell.folders import Home
from yuu_shell.parent import Parent
from yuu_shell.sidecar.messages import Told


async def main(shell: Parent[Told]) -> None:
    from yuu_shell.sidecar.sessions import Sessions

    sessions = Sessions(shell.say, Home.find(dev="--dev" in sys.argv))
    while True:
        sessions.obey(await shell.next())


if __name__ == "__main__":
    parent = Parent[Told](msgspec.json.Decoder(Told))
    parent.run(main(parent))
