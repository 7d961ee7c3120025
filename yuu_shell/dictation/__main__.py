import msgspec

from yuu_shell.dictation.messages import Configure, Told
from yuu_shell.parent import Parent


async def main(shell: Parent[Told]) -> None:
    from yuu_shell.dictation.service import Service

    service = Service(shell.say)
    told = await shell.next()
    assert isinstance(told, Configure)
    await service.start(told.port, told.canvas_port)
    while True:
        service.obey(told)
        told = await shell.next()


if __name__ == "__main__":
    parent = Parent[Told](msgspec.json.Decoder(Told))
    parent.run(main(parent))
