"""`/api/v1`: the apps' routers under one error shape, `{"error": CAUSE}`."""

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError

api = NinjaAPI(title="RecEx", version="1", urls_namespace="api", docs_url=None)
api.add_router("", "recex.catalog.api.router")
api.add_router("", "similarity.api.router")


@api.exception_handler(HttpError)
def refuse(request: HttpRequest, error: HttpError) -> HttpResponse:
    return api.create_response(request, {"error": error.message}, status=error.status_code)


@api.exception_handler(BadRequest)
def refuse_request(request: HttpRequest, error: BadRequest) -> HttpResponse:
    return api.create_response(request, {"error": str(error)}, status=400)


@api.exception_handler(ValidationError)
def refuse_parameters(request: HttpRequest, error: ValidationError) -> HttpResponse:
    causes = [f"{problem['loc'][-1]}: {problem['msg']}." for problem in error.errors]
    return api.create_response(request, {"error": " ".join(causes)}, status=400)
