"""The routes, their errors, and the OpenAPI document."""

import asyncio
import logging
import mimetypes
import re
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.openapi.utils import get_openapi
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles

from fstgate.errors import FstgateError, InputError, SetupError
from fstgate.facts.decisions import Conflict
from fstgate.language.codes import codes_of
from fstgate.project.project import Project
from fstgate.review.typed import Unconfirmed
from fstgate.server import schemas
from fstgate.server.documents import Documents
from fstgate.server.guard import Guard
from fstgate.server.jobs import Busy
from fstgate.server.manage import manage_routes
from fstgate.server.page import PageRoutes
from fstgate.server.replies import Refusal, error, reply
from fstgate.server.review import STATIC, ReviewRoutes
from fstgate.server.schemas import refusals
from fstgate.server.service import Policy
from fstgate.server.setup import Setup
from fstgate.server.site import Site
from fstgate.server.work import Work
from fstgate.version import __version__

log = logging.getLogger("fstgate.server")

_GRACE_SECONDS = 10.0
_ABOUT = (
    "Translation in which a finite-state analyzer checks every word. Valid means well-formed, "
    f"never correct. A body may have {schemas.MOST_BYTES:,} bytes."
)


def create_app(site: Site, speaker_token: str | None = None) -> FastAPI:
    setup, documents = Setup(site), Documents(site)
    work = Work(site, documents)

    def stop_work() -> None:
        work.wind_down()
        site.stop()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        work.resume()
        yield
        stop_work()
        closing = asyncio.ensure_future(asyncio.to_thread(work.close))
        await asyncio.wait([closing], timeout=_GRACE_SECONDS)
        await site.finish()
        await closing

    # FastAPI's own documentation pages load from a CDN.
    app = FastAPI(docs_url=None, redoc_url=None, lifespan=lifespan)
    app.state.stop_work = stop_work
    _add_service(app, site)
    app.include_router(ReviewRoutes(site).router())
    app.include_router(PageRoutes(site, setup, documents, work).router())
    app.include_router(manage_routes(site, setup, documents, work))
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text
    app.mount("/review/static", StaticFiles(directory=STATIC))
    for kind in (RequestValidationError, HTTPException, Refusal, FstgateError):
        app.add_exception_handler(kind, _refused)
    app.add_middleware(Guard, token=site.policy.token, speaker_token=speaker_token)
    app.openapi = lambda: _document(app, site.translator.project, site.policy)  # type: ignore[method-assign]
    return app


def _add_service(app: FastAPI, site: Site) -> None:
    partly = {"model": schemas.TranslateResponse, "description": "Some keys are under `errors`"}
    refused = refusals(400, 401, 403, 413, 415, 500)

    @app.post(
        "/translate",
        response_model=schemas.TranslateResponse,
        responses={207: partly} | refused | refusals(429),
    )
    async def translate(asked: schemas.TranslateRequest, request: Request) -> Response:
        """Answers by the deadline with what is ready, and keeps working on the rest."""
        body = await site.service.translate(asked)
        errors = len(body.get("errors", ()))
        request.state.keys, request.state.errors = len(asked.keys), errors
        request.state.cost_usd = body["meta"].get("cost_usd")
        return reply(body, 207 if errors else 200)

    @app.post("/check", response_model=schemas.CheckResponse, responses=refused)
    def check(asked: schemas.CheckRequest) -> Response:
        """Gates text in the target language, with no model."""
        return reply(site.service.check(asked))

    @app.get("/health", response_model=schemas.Health, responses=refusals(403))
    async def health() -> Response:
        """Needs no token."""
        return reply(site.service.health())


async def _refused(request: Request, problem: Exception) -> Response:
    if isinstance(problem, RequestValidationError):
        return _unreadable(problem.errors()[0])
    if isinstance(problem, HTTPException):
        return error(problem.status_code, problem.detail, problem.headers)
    if isinstance(problem, Refusal):
        return error(problem.status, str(problem))
    if isinstance(problem, Busy):
        return error(429, str(problem), {"Retry-After": str(problem.seconds)})
    if isinstance(problem, InputError):
        codes: dict[type, str] = {Conflict: "conflict", Unconfirmed: "unconfirmed"}
        return error(409, str(problem), code=codes.get(type(problem), "refused"))
    if isinstance(problem, SetupError) and request.url.path.startswith("/review/api/manage/"):
        return error(409, str(problem), code="refused")
    log.error("%s", problem)
    return error(500, str(problem))


def _unreadable(fault: dict[str, Any]) -> Response:
    if fault["type"] == "json_invalid":
        return error(400, f"The body is not valid JSON: {fault['ctx']['error']}.")
    place = ".".join(str(part)[:80] for part in fault["loc"][1:])
    if not place:
        return error(400, "The body must be a JSON object.")
    if fault["type"].endswith("too_long") and fault["ctx"]["max_length"] >= schemas.MOST_KEYS:
        unit = "characters" if fault["type"] == "string_too_long" else "entries"
        return error(413, f"{place} is over the limit of {fault['ctx']['max_length']:,} {unit}.")
    return error(400, f"{place}: {fault['msg']}.")


def _document(app: FastAPI, project: Project, policy: Policy) -> dict[str, Any]:
    document = get_openapi(
        title="fstgate", version=__version__, description=_ABOUT, routes=app.routes
    )
    components = document["components"]
    # FastAPI adds its own 422 to every route, which this server never sends.
    for name in ("HTTPValidationError", "ValidationError"):
        del components["schemas"][name]
    for path, operations in document["paths"].items():
        for operation in operations.values():
            operation["responses"].pop("422", None)
            if policy.token and path != "/health":
                operation["security"] = [{"token": []}]
    if policy.token:
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    fields, pack = components["schemas"]["TranslateRequest"]["properties"], project.pack
    fields["source_locale"]["anyOf"][0]["pattern"] = _locales(codes_of(project.source.code))
    fields["target_locale"]["anyOf"][0]["pattern"] = _locales([pack.code, *pack.aliases])
    return document


def _locales(codes: Iterable[str]) -> str:
    """Any of these, in either case, with a region or script; or nothing."""
    names = (re.sub("[a-z]", lambda m: f"[{m[0]}{m[0].upper()}]", code.lower()) for code in codes)
    return f"^(({'|'.join(names)})([-_][A-Za-z0-9]+)*)?$"
