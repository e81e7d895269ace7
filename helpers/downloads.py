"""Files that are fetched once, checked against their hashes, and kept."""

import contextlib
import os
from pathlib import Path

from helpers.files import user_path

_SECONDS = (15, 300)  # to connect, and then to wait for any one part


def cache_folder() -> Path:
    """Return the folder that WORD2VEC_COURSE_CACHE names, or else one in the user's cache."""
    import pooch  # most lessons need not wait for it

    return user_path(os.environ.get("WORD2VEC_COURSE_CACHE") or pooch.os_cache("word2vec-course"))


def fetched(url: str, sha256: str, name: str, otherwise: str) -> Path:
    """Return the cache's file of this name. `otherwise` ends the message if it cannot be had."""
    import pooch

    path = cache_folder() / name
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=_SECONDS)
    try:
        pooch.retrieve(
            url, sha256, path.name, path.parent, processor=_shared, downloader=downloader
        )
    except (OSError, ValueError) as error:
        raise OSError(
            f"Could not fetch {name}: {error}\nCheck the connection, or download {url} yourself "
            f"and put it in {path.parent}. {otherwise}"
        ) from None
    return path


def _shared(file: str, action: str, _: object) -> str:
    """Let whoever may read the folder read a new download, which pooch leaves to its owner."""
    if action != "fetch":
        with contextlib.suppress(OSError):  # some drives keep no permissions
            Path(file).chmod(Path(file).parent.stat().st_mode & 0o644)
    return file
