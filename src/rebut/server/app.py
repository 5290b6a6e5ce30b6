"""The web application."""

from __future__ import annotations

from importlib.metadata import version

from fastapi import FastAPI, Response
from fastapi.responses import HTMLResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from rebut.server import api, problems
from rebut.server.bodies import Health
from rebut.server.guard import Guard
from rebut.server.proxy import routes as proxy
from rebut.server.reference import reference_page
from rebut.server.service import Service
from rebut.server.workbench import routes as workbench


def application(service: Service) -> FastAPI:
    app = FastAPI(
        title="Rebut",
        summary="Check an answer against a policy: confirmed, defeated or undecided, with the argument.",
        version=version("rebut"),
        docs_url=None,  # FastAPI's own pages load their scripts from another site
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers=dict.fromkeys(problems.HANDLED, problems.explain),
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
    )
    app.add_middleware(Guard, service=service)
    app.include_router(api.routes(service))
    if service.proxy:
        app.include_router(proxy.routes(service, service.proxy), include_in_schema=False)
    app.include_router(workbench.routes(service), include_in_schema=False)

    @app.get("/health")
    async def health() -> Health:
        """See that the server is ready. This needs no token, and waits in no queue."""
        return Health()

    @app.get("/metrics", include_in_schema=False)
    async def metrics() -> Response:
        return Response(service.metrics.text(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    @app.get("/docs", include_in_schema=False)
    def docs() -> HTMLResponse:
        return HTMLResponse(reference_page(app.openapi()))

    return app
