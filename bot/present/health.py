"""What the host is told about the health port."""

from bot.present.language import Language


def cannot_listen(t: Language, host: str, port: int, error: OSError) -> str:
    return t(
        "Could not listen on {host} port {port}: {reason}. Change HEALTH_PORT or HEALTH_HOST; "
        "each process on a machine needs its own port.",
        host=host,
        port=port,
        reason=error.strerror or type(error).__name__,
    )
