"""Files that are fetched once, checked against their hashes, and kept."""

import os
from pathlib import Path

_SECONDS = (15, 300)  # to connect, and then to wait for any one part


def cache_folder() -> Path:
    """Return the folder that WORD2VEC_COURSE_CACHE names, or else one in the user's cache."""
    import pooch  # most lessons need not wait for it

    return Path(os.environ.get("WORD2VEC_COURSE_CACHE") or pooch.os_cache("word2vec-course"))


def fetched(url: str, sha256: str, name: str, otherwise: str) -> Path:
    """Return the cache's file of this name. `otherwise` ends the message if it cannot be had."""
    import pooch

    path = cache_folder() / name
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=_SECONDS)
    try:
        return Path(pooch.retrieve(url, sha256, path.name, path.parent, downloader=downloader))
    except (OSError, ValueError) as error:
        raise OSError(
            f"Could not fetch {name}: {error}\nCheck the connection, or download {url} yourself "
            f"and put it in {path.parent}. {otherwise}"
        ) from None
