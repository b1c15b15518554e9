"""The embedded broker: a folder of message files."""

import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads


class FolderChannel(filesystem.Channel):
    """kombu's own channel lets a message be read before it is written, and moves it through the shared /tmp."""

    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out) / f"{time.time_ns()}_{uuid.uuid4().hex}.draft"
        draft.write_text(dumps(message))
        draft.rename(draft.with_suffix(f".{queue}.msg"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            try:
                text = path.read_text()
                path.unlink()
            except FileNotFoundError:
                continue  # Another worker took it: only one unlink succeeds.
            if text:  # A power cut can leave an empty file; the sweep sends that job again.
                return loads(text)
        raise Empty


class FolderTransport(filesystem.Transport):
    Channel = FolderChannel
