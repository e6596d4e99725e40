"""Record one line of ASCII text in a finished SVG, PNG or PDF file."""

import html
import re
import struct
import zlib


def in_svg(svg: bytes, record: str) -> bytes:
    element = f'<metadata id="settings">{html.escape(record, quote=False)}</metadata>'
    return svg.replace(b">", b">" + element.encode(), 1)


def in_png(png: bytes, record: str) -> bytes:
    """A text chunk, straight after the signature and the header chunk."""
    body = b"tEXtsettings\0" + record.encode()
    chunk = struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    return png[:33] + chunk + png[33:]


def in_pdf(pdf: bytes, record: str) -> bytes:
    """The document's Subject, by an incremental update, which leaves every offset as it was."""
    trailer = pdf[pdf.rindex(b"trailer") :].decode()
    size, root, previous = (
        int(re.findall(rf"{key}\s+(\d+)", trailer)[0]) for key in ("/Size", "/Root", "startxref")
    )
    subject = re.sub(r"[\\()]", r"\\\g<0>", record)
    info = f"\n{size} 0 obj\n<< /Creator (mdcnn) /Subject ({subject}) >>\nendobj\n"
    update = (
        f"{info}xref\n0 1\n0000000000 65535 f \n{size} 1\n{len(pdf) + 1:010} 00000 n \n"
        f"trailer\n<< /Size {size + 1} /Root {root} 0 R /Info {size} 0 R /Prev {previous} >>\n"
        f"startxref\n{len(pdf) + len(info)}\n%%EOF\n"
    )
    return pdf + update.encode()
