"""Writes WARC and ARC records for tests, and reads them back without any of escpipe's code."""

import base64
import hashlib
import zlib


def sha1(data):
    return "sha1:" + base64.b32encode(hashlib.sha1(data).digest()).decode()


def head(first_line, headers, eol="\r\n"):
    return (eol.join([first_line, *headers]) + 2 * eol).encode()


def record(kind, block, *headers, payload=None, digest=sha1, version="1.1", eol="\r\n"):
    fields = [f"WARC-Type: {kind}", *headers, f"WARC-Block-Digest: {digest(block)}"]
    if payload is not None:
        fields.append(f"WARC-Payload-Digest: {digest(payload)}")
    fields.append(f"Content-Length: {len(block)}")
    return head(f"WARC/{version}", fields, eol) + block + 2 * eol.encode()


def http_head(body, headers, status="200 OK", eol="\r\n"):
    """LENGTH in a header stands for the body's."""
    return head(f"HTTP/1.1 {status}", [h.replace("LENGTH", str(len(body))) for h in headers], eol)


HTTP = "Content-Type: application/http; msgtype=response"


def response(body, *headers, status="200 OK", **options):
    block = http_head(body, headers, status, options.get("eol", "\r\n")) + body
    return record("response", block, HTTP, payload=body, **options)


def revisit(body, *headers, **options):
    return record("revisit", http_head(body, headers), HTTP, payload=body, **options)


def resource(body, content_type="text/html; charset=utf-8", kind="resource", **options):
    return record(kind, body, f"Content-Type: {content_type}", payload=body, **options)


def arc_record(url, block, rest="text/html"):
    return f"{url} 192.0.2.1 20040102030405 {rest} {len(block)}\n".encode() + block + b"\n"


def arc_file(*records):
    fields = b"1 0 Tests\nURL IP-address Archive-date Content-type Archive-length\n"
    return arc_record("filedesc://a.arc", fields, "text/plain") + b"".join(records)


def chunked(body, size=5):
    pieces = [body[at : at + size] for at in range(0, len(body), size)]
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in pieces) + b"0\r\n\r\n"


def deflate(body, window_bits):
    compressor = zlib.compressobj(wbits=window_bits)
    return compressor.compress(body) + compressor.flush()


def stored_brotli(body):
    """One uncompressed meta-block and an empty last one (RFC 7932, section 9.2)."""
    return ((len(body) - 1) << 4 | 1 << 20).to_bytes(3, "little") + body + b"\x03"


def stored_zstd(body):
    """One frame with one raw block, of under 256 bytes (RFC 8878, section 3.1.1)."""
    block_header = (len(body) << 3 | 1).to_bytes(3, "little")
    return b"\x28\xb5\x2f\xfd\x20" + bytes([len(body)]) + block_header + body


def gzip_members(data):
    members = []
    while data:
        inflater = zlib.decompressobj(31)
        members.append(inflater.decompress(data))
        data = inflater.unused_data
    return members
