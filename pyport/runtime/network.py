"""The user's conda settings for mirrors, proxies and certificates."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyport.errors import ConfigError
from pyport.files import read_text

_CHANNEL = "conda-forge"


@dataclass(frozen=True)
class Network:
    channel: str
    variables: Mapping[str, str]  # for whatever downloads
    patience: float  # seconds without a byte, after which a download has stalled


def read_network_settings() -> Network:
    import yaml

    settings: dict[str, Any] = {}
    network = _network(settings)
    for file in filter(Path.is_file, _files()):
        try:
            settings |= yaml.safe_load(read_text(file)) or {}
            network = _network(settings)
        except (yaml.YAMLError, TypeError, ValueError, AttributeError, LookupError) as error:
            why = getattr(error, "problem", error)
            raise ConfigError(
                f"Cannot read conda's settings in {file}: {why}. Fix or remove that file."
            ) from None
    return network


def _files() -> list[Path]:
    """In conda's order: later ones go before earlier ones."""
    home = Path.home()
    folders = ["/etc/conda", "/var/lib/conda", os.environ.get("CONDA_ROOT")]
    folders += [f"{os.environ.get('XDG_CONFIG_HOME', home / '.config')}/conda", f"{home}/.conda"]
    files = [Path(f, name) for f in folders if f for name in (".condarc", "condarc")]
    files += [home / ".condarc", home / ".mambarc"]
    files += [Path(prefix, ".condarc") for prefix in [os.environ.get("CONDA_PREFIX")] if prefix]
    return files + [Path(os.environ[name]) for name in ("CONDARC", "MAMBARC") if name in os.environ]


def _network(settings: Mapping[str, Any]) -> Network:
    def setting(name: str) -> Any:
        return os.environ.get(f"CONDA_{name.upper()}") or settings.get(name)

    listed = setting("channels") or []
    channels = listed.split(",") if isinstance(listed, str) else listed
    servers = [(settings.get("custom_channels") or {}).get(_CHANNEL), setting("channel_alias")]
    addresses = [
        *(settings.get("mirrored_channels") or {}).get(_CHANNEL, ()),
        *(url for url in channels if "://" in url and url.rstrip("/").endswith(f"/{_CHANNEL}")),
        *(f"{server.rstrip('/')}/{_CHANNEL}" for server in servers if server),
    ]
    variables = {
        name: str(proxy)
        for scheme, proxy in (settings.get("proxy_servers") or {}).items()
        if scheme in ("http", "https") and proxy
        for name in (f"{scheme}_proxy", f"{scheme.upper()}_PROXY")
    }
    if os.path.isfile(certificates := str(setting("ssl_verify"))):
        variables["SSL_CERT_FILE"] = certificates
    patience = float(setting("remote_read_timeout_secs") or 60)
    return Network(os.path.expandvars([*addresses, _CHANNEL][0]), variables, patience)
