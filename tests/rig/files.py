"""Small files of the kinds that people bring."""

import io

from PIL import Image


def picture(colour="red", size=(200, 100), kind="PNG"):
    encoded = io.BytesIO()
    Image.new("RGB", size, colour).save(encoded, kind)
    return encoded.getvalue()


def pdf(text):
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 400]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        f"4 0 obj<<>>stream\nBT /F 14 Tf 20 360 Td ({text}) Tj ET\nendstream endobj\ntrailer<</Root 1 0 R>>"
    ).encode()


def node(id, kind="text", x=0, y=0, **fields):
    return {"id": id, "type": kind, "x": x, "y": y, "width": 200, "height": 100, **fields}
