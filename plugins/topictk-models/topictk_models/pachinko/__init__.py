from topictk.plugin import hookimpl

TOPICTK_API = 1


@hookimpl
def topictk_backends() -> list[object]:
    return []
