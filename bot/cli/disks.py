"""Recognising a platform that would wipe the SQLite file along with its disk at each deploy."""

import os
from collections.abc import Mapping
from pathlib import Path

#: A variable that each platform sets for the programs that it runs.
_PLATFORMS = {
    "DYNO": "Heroku",
    "RAILWAY_PROJECT_ID": "Railway",
    "RAILWAY_ENVIRONMENT": "Railway",
    "RAILWAY_ENVIRONMENT_NAME": "Railway",
    "RENDER": "Render",
    "FLY_APP_NAME": "Fly.io",
}
#: A platform may mount these by itself. A mount anywhere else is taken for the host's volume.
_NOT_VOLUMES = {
    Path(folder)
    for folder in ("/", "/app", "/tmp", "/opt/render/project", "/opt/render/project/src")
}


def wiped_by(file: Path, environ: Mapping[str, str]) -> str | None:
    """The name of the platform that will wipe the file, if there is one."""
    platform = next((name for variable, name in _PLATFORMS.items() if environ.get(variable)), None)
    if platform is None:
        return None
    if platform == "Railway":
        volume = environ.get("RAILWAY_VOLUME_MOUNT_PATH")
        kept = bool(volume and file.is_relative_to(Path(volume).resolve()))
    else:
        kept = any(os.path.ismount(folder) for folder in set(file.parents) - _NOT_VOLUMES)
    return None if kept else platform
