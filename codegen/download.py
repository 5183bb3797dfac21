"""Fetches a release tag's archive."""

import http.client
import time
import urllib.error
import urllib.request

from codegen.errors import CodegenError

DEFAULT_BASE_URL = "https://github.com/KhronosGroup/SPIRV-Headers"
DEFAULT_TIMEOUT = 60.0


def download(tag: str, base_url: str, timeout: float, max_size: int) -> bytes:
    """`timeout` is for the whole download, in seconds."""
    url = f"{base_url.rstrip('/')}/archive/refs/tags/{tag}.tar.gz"
    deadline = time.monotonic() + timeout
    content = bytearray()
    try:
        with urllib.request.urlopen(url, timeout=timeout) as response:
            promised = response.headers.get("Content-Length", "")
            while block := response.read1(1 << 16):
                content += block
                if len(content) > max_size:
                    raise CodegenError(f"{url} is larger than the limit of {max_size:,} bytes")
                if time.monotonic() > deadline:
                    raise TimeoutError("timed out")
    except urllib.error.HTTPError as error:
        hint = f"; is {tag!r} a release tag?" if error.code == 404 else ""
        raise CodegenError(f"{url} answered {error.code} {error.reason}{hint}") from error
    except http.client.IncompleteRead as error:
        raise CodegenError(f"the download of {url} was cut off") from error
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise CodegenError(f"cannot download {url}: {getattr(error, 'reason', error)}") from error
    if promised.isdecimal() and len(content) < int(promised):
        raise CodegenError(
            f"the download of {url} was cut off at {len(content)} of {promised} bytes"
        )
    return bytes(content)
