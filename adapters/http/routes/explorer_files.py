"""The page's files. They hold no data, so they need no key."""

from importlib.resources import files
from pathlib import PurePosixPath

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import RedirectResponse

from memgraph_engine.adapters.http.callers import Serving
from memgraph_engine.toolkit import page_libraries

PATH = "/explorer/"

_PAGE = files("memgraph_engine.adapters.explorer") / "page"
# Not from `mimetypes`, which on Windows may call a script plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
}

router = APIRouter(include_in_schema=False)


@router.get("/")
@router.get(PATH.rstrip("/"))
async def lead_to_page() -> Response:
    return RedirectResponse(PATH.lstrip("/"))


@router.get(PATH)
def page() -> Response:
    return page_file("index.html")


@router.get(PATH + "{name}")
def page_file(name: str) -> Response:
    found = next((file for file in _PAGE.iterdir() if file.name == name), None)
    if found is None:
        raise HTTPException(404, "The explorer has no such file.")
    return Response(found.read_bytes(), headers=_HEADERS, media_type=_TYPES.get(PurePosixPath(name).suffix))


@router.get(PATH + "lib/{name}")
def library(name: str, service: Serving) -> Response:
    if name not in page_libraries.LIBRARIES:
        raise HTTPException(404, "The explorer has no such library.")
    return Response(page_libraries.script(name, service.settings), media_type=_TYPES[".js"])
