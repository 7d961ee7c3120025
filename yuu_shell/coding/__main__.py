import os

import msgspec

from yuu_shell.coding.ending import end_descendants, end_group
from yuu_shell.coding.messages import Told
from yuu_shell.parent import Parent


class _Shell(Parent[Told]):
    def deserted(self) -> None:
        end_descendants()
        end_group(os.getpid())


async def main(shell: Parent[Told]) -> None:
    from yuu_shell.coding.bridge import Bridge

    bridge = Bridge(shell.say)
    while True:
        bridge.obey(await shell.next())


if __name__ == "__main__":
    parent = _Shell(msgspec.json.Decoder(Told))
    parent.run(main(parent))
