"""Lets in only the page that the studio itself served: by token, Host and Origin."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _is_same(given: str, secret: str) -> bool:
    return bool(secret) and secrets.compare_digest(given.encode(errors="replace"), secret.encode())


class Guard:
    """The page is `/?token=TOKEN`, and all else lies under `/TOKEN/`. A cookie would go to other ports too."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app, self.token, self._ticket = app, secrets.token_urlsafe(24), ""
        self._hosts = {name + f":{port}" * (port != 80) for name in ("127.0.0.1", "localhost")}

    def new_ticket(self) -> str:
        self._ticket = secrets.token_urlsafe(24)
        return self._ticket

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await (self._turned_away(Request(scope)) or self._app)(scope, receive, with_headers)

    def _turned_away(self, request: Request) -> Response | None:
        host, path = request.headers.get("host", ""), request.scope["path"]
        if host not in self._hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("The studio answers only its own page.", 403)
        if path == "/" and _is_same(request.query_params.get("ticket", ""), self._ticket):
            self._ticket = ""
            return RedirectResponse(f"/?token={self.token}")
        given = request.query_params.get("token", "") if path == "/" else path[1:].partition("/")[0]
        if not _is_same(given, self.token):
            return PlainTextResponse(
                "Open the whole address that `bitbalance studio` printed when it last started.", 403
            )
        return None
