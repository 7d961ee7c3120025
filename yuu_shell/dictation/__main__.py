import msgspec

from yuu_shell.dictation.messages import Configure
from yuu_shell.parent import Parent


async def main(shell: Parent[Configure]) -> None:
    from yuu_shell.dictation.service import Service

    service = Service(shell.say)
    told = await shell.next()
    await service.start(told.port)
    while True:
        service.configure(told)
        told = await shell.next()


if __name__ == "__main__":
    parent = Parent(msgspec.json.Decoder(Configure))
    parent.run(main(parent))
